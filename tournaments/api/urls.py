from tournaments.api import bundles, entries, leagues, play, roster, seasons, standings, tournaments

urlpatterns = [
    *leagues.urlpatterns,
    *tournaments.urlpatterns,
    *entries.urlpatterns,
    *play.urlpatterns,
    *roster.urlpatterns,
    *standings.urlpatterns,
    *bundles.urlpatterns,
    *seasons.urlpatterns,
]
