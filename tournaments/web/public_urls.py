from django.urls import path, re_path

from tongist.core.http.content_policy import EMBEDS
from tournaments.web import (
    arranging,
    away,
    board,
    calendars,
    checking,
    embeds,
    entering,
    joining,
    leagues,
    looks,
    players,
    private_links,
    projector,
    sharing,
    tournament,
)

TOURNAMENT = "tournaments/<uuid:id>/"
EMBED = EMBEDS.lstrip("/")

app_name = "tournaments"
urlpatterns = [
    path("check/", checking.check, name="check"),
    path("calendar/", calendars.calendar, name="calendar"),
    path("calendar.ics", calendars.feed, name="calendar_feed"),
    path("slip/", private_links.open_link, name="private_link"),
    path("slip/forget/", private_links.forget_link, name="forget_link"),
    path("leagues/", leagues.leagues, name="leagues"),
    path("leagues/<uuid:id>/", leagues.league, name="league"),
    path("seasons/<uuid:id>/", leagues.season, name="season"),
    path("seasons/<uuid:id>/share/", sharing.season, name="season_share"),
    path("leagues/<uuid:id>/logo/<slug:digest>.png", looks.logo, name="logo"),
    re_path(r"colours/(?P<digits>[0-9a-f]{6})\.css$", looks.colour, name="colour"),
    path(EMBED + "seasons/<uuid:id>/", embeds.season, name="embed_season"),
    path(EMBED + TOURNAMENT + "standings/", embeds.standings, name="embed_standings"),
    path(EMBED + TOURNAMENT + "fixtures/", embeds.fixtures, name="embed_fixtures"),
    path(EMBED + TOURNAMENT + "bracket/", embeds.bracket, name="embed_bracket"),
    path("players/<uuid:id>/", players.player, name="player"),
    path(TOURNAMENT, tournament.standings, name="tournament"),
    path(TOURNAMENT + "seatings/", tournament.seatings, name="seatings"),
    path(TOURNAMENT + "fixtures/", tournament.fixtures, name="fixtures"),
    path(TOURNAMENT + "names/", tournament.names, name="names"),
    path(TOURNAMENT + "bracket/", tournament.bracket, name="bracket"),
    path(TOURNAMENT + "announcements/", tournament.announcements, name="announcements"),
    path(TOURNAMENT + "history/", tournament.history, name="history"),
    path(TOURNAMENT + "about/", tournament.about, name="about"),
    path(TOURNAMENT + "share/", sharing.tournament, name="share"),
    path(TOURNAMENT + "my-table/", board.own_page, name="board"),
    path(TOURNAMENT + "projector/", projector.projector, name="projector"),
    path(TOURNAMENT + "join/", joining.join, name="join"),
    path(TOURNAMENT + "tables/<uuid:table_id>/time/", arranging.arrange, name="arrange"),
    path(TOURNAMENT + "enter/", entering.enter, name="enter"),
    path(TOURNAMENT + "check-in/", entering.check_in, name="check_in"),
    path(TOURNAMENT + "away/", away.away, name="away"),
    path(TOURNAMENT + "withdraw/", entering.withdraw, name="withdraw"),
    path(TOURNAMENT + "entries/<uuid:entry_id>/decline/", entering.decline, name="decline"),
]
