from tournaments.api import entries, leagues, play, standings, tournaments

urlpatterns = [
    *leagues.urlpatterns,
    *tournaments.urlpatterns,
    *entries.urlpatterns,
    *play.urlpatterns,
    *standings.urlpatterns,
]
