from django.urls import path

from games.web import views

app_name = "games"
urlpatterns = [path("<uuid:id>/replay/", views.replay, name="replay")]
