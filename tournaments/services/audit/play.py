"""A game with its rulings, and a table against its games."""

from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, prefetch_related_objects
from django.utils.translation import gettext as _

from games.audit import Checked
from games.engine import chain, commands
from games.models import Game
from games.services import auditing
from games.services.rulings import KINDS
from tournaments.formats.matches import combine
from tournaments.formats.values import Outcome
from tournaments.models import Round, Ruling, Side, Table, TableGame
from tournaments.services.play import matches
from tournaments.services.play.tables import table_phrase


def game_faults(game: Game) -> Iterator[str]:
    checked, faults = auditing.check(game)
    yield from faults
    link = TableGame.objects.filter(game=game).select_related("table").first()
    if game.host != (link and link.table.tournament_id):
        yield _("it is not at a table of the tournament that it was played for")
    if checked is not None:
        if link and checked.state.void and not link.void:
            yield _("a referee set it aside, and its table still counts it")
        yield from _ruling_faults(game, checked)


def table_faults(table: Table) -> Iterator[str]:
    every = table.games.annotate(has_game=Exists(Game.objects.filter(id=OuterRef("game"))))
    links = [link for link in every if not link.void]
    if gone := [link for link in every if not link.has_game]:
        yield from (_("its game {game_id} was removed").format(game_id=link.game_id) for link in gone)
    elif table.status == Table.Status.VOID and links:
        yield _("it is marked as void, and its games are not")
    elif table.status == Table.Status.FINISHED:
        yield from _result_faults(table, links)


def _ruling_faults(game: Game, checked: Checked) -> Iterator[str]:
    rows = {row.seq: row for row in Ruling.objects.filter(game=game)}
    for seq, command in checked.commands:
        if not isinstance(command, commands.Rule):
            continue
        event, row = command.ruling, rows.pop(seq, None)
        if row is None:
            yield _("the row of the ruling at event {seq} was removed").format(seq=seq)
        elif (KINDS.get(row.kind), str(row.author_id)) != (type(event), event.by):
            yield _("ruling {row} differs from event {seq} in its kind or its author").format(
                row=row.id, seq=seq
            )
        elif row.reason.text and chain.reason_digest(row.reason.salt, row.reason.text) != event.reason:
            yield _("the words of the ruling at event {seq} were altered").format(seq=seq)
    for seq, row in rows.items():
        yield _("ruling {row} refers to event {seq}, where there is no ruling").format(row=row.id, seq=seq)


def _result_faults(table: Table, links: Sequence[TableGame]) -> Iterator[str]:
    sides = list(table.sides.all())
    if not links and table.settled:
        return  # The log's audit works that out.
    if not links and table.source != Table.Source.PLAYED and _was_typed(table):
        return
    if not links and table.source in (Table.Source.PLAYED, Table.Source.OVER_THE_BOARD):
        yield _("its result comes from no game, and the journal does not say that it was typed in")
        return
    entries = [str(side.entry_id) for side in sides]
    stored = [Outcome(str(s.entry_id), s.place or 0, s.score, s.tricks, s.absent) for s in sides]
    prefetch_related_objects(links, "game__seats")
    played = [matches.outcomes_of(link) for link in links]
    unplayed = Round.objects.values_list("stage__games_per_table", flat=True).get(id=table.round_id) - len(
        played
    )
    # Games are left unplayed only when one entry remains, or none.
    endings = [[], *([Outcome(entry, 1)] for entry in entries)]
    if not {entry for link in links for entry in link.entries} <= set(entries):
        yield _("a side that played here was removed or replaced")
    elif not any(stored == combine(entries, played + [ending] * unplayed) for ending in endings):
        yield _("its result is not the one that its games give")
    elif len(links) == 1 and not unplayed and not _same_players(links[0], sides):
        yield _("its players are not those of its game")


def _was_typed(table: Table) -> bool:
    return table.tournament.journal.filter(
        action__in=["result_typed", "result_reported"], subjects__0__1=table_phrase(table).english
    ).exists()


def _same_players(link: TableGame, sides: list[Side]) -> bool:
    side_of = {str(side.entry_id): side for side in sides}
    seated = [side_of[entry] for entry in link.entries]
    listed = [side.player_id for side in seated] + [side.partner_id for side in seated if side.partner_id]
    return listed == [seat.player_id for seat in link.game.seats.all()]
