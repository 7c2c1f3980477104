from django.urls import path

from tournaments.web import views

app_name = "disputes"
urlpatterns = [
    path("disputes/", views.own_disputes, name="own"),
    path("disputes/<uuid:id>/", views.dispute, name="dispute"),
    path("games/<uuid:game_id>/dispute/", views.open_dispute, name="open"),
]
