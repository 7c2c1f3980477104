from tournaments.api import entries, leagues, play, roster, seasons, standings, tournaments

urlpatterns = [
    *leagues.urlpatterns,
    *tournaments.urlpatterns,
    *entries.urlpatterns,
    *play.urlpatterns,
    *roster.urlpatterns,
    *standings.urlpatterns,
    *seasons.urlpatterns,
]
