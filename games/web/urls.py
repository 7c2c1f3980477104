from django.urls import path

from games.web import friendly, rules, views

app_name = "games"
urlpatterns = [
    path("games/<uuid:id>/", views.table, name="table"),
    path("games/<uuid:id>/replay/", views.replay, name="replay"),
    path("games/<uuid:id>/decline/", friendly.decline_game, name="decline"),
    path("games/new/", friendly.new_game, name="new"),
    path("rules/", rules.rules_page, name="rules"),
]
