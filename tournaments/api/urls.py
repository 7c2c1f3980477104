from tournaments.api import entries, leagues, play, roster, standings, tournaments

urlpatterns = [
    *leagues.urlpatterns,
    *tournaments.urlpatterns,
    *entries.urlpatterns,
    *play.urlpatterns,
    *roster.urlpatterns,
    *standings.urlpatterns,
]
