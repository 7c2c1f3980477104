from django.urls import path

from tournaments.api import views

urlpatterns = [
    path("tournaments/", views.TournamentsView.as_view()),
    path("tournaments/<uuid:id>/", views.TournamentView.as_view()),
    path("tournaments/<uuid:id>/entries/", views.EntriesView.as_view()),
    path("tournaments/<uuid:id>/start/", views.StartView.as_view()),
    path("tournaments/<uuid:id>/tables/", views.TablesView.as_view()),
    path("tournaments/<uuid:id>/standings/", views.StandingsView.as_view()),
]
