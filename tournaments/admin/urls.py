from tournaments.admin import leagues, room, roster, seasons

urlpatterns = [*leagues.urlpatterns, *room.urlpatterns, *roster.urlpatterns, *seasons.urlpatterns]
