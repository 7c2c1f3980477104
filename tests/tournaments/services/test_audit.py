import re
from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from games.models import Event, Game, Seat
from games.store import history
from tests.games.api.calls import HANDS
from tests.games.playing import bot_move, new_game, started_game
from tests.games.services.test_races import at_once
from tests.support.environment import ON_POSTGRESQL
from tests.support.tampering import drop_guards, guards_lifted
from tests.tournaments.events import KNOCKOUT, SWISS
from tests.tournaments.services.refereeing import dispute, findings, game_at, give_win, table_at
from tongist.core.models import Note
from tournaments.models import (
    Dispute,
    JournalEntry,
    League,
    Rating,
    RatingChange,
    Ruling,
    Side,
    Table,
    TableGame,
)
from tournaments.services.leagues import leagues, ratings


@pytest.fixture
def cup(event):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    give_win("p04", dispute=dispute("p04"))
    cup.deal("p04")
    assert findings() == []
    return cup


def remove(rows):
    """As SQL would, with no regard for what refers to them."""
    rows._raw_delete(connection.alias)


def findings_after(tamper, league=None):
    """The tampering is then undone."""
    with transaction.atomic():
        if ON_POSTGRESQL:
            connection.check_constraints()
            connection.cursor().execute("SET LOCAL session_replication_role = replica")
        with guards_lifted():
            tamper()
        found = "\n".join(findings(league))
        transaction.set_rollback(True)
    return found


@pytest.mark.slow
def test_each_altered_or_removed_row_is_named(cup):
    game, ruling, table = game_at("p04"), Ruling.objects.get(), table_at("p04", 1)
    row, events = Game.objects.filter(id=game.id), Event.objects.filter(game=game)
    seats, sides = Seat.objects.filter(game=game), Side.objects.filter(table=table)
    links, words = TableGame.objects.filter(game=game), Note.objects.filter(id=ruling.reason_id)
    of_game, of_table = f"Game {game.id}: ", f"Table {table.id}: "
    cases = [
        (lambda: events.filter(seq=2).update(text="{}"), of_game + "event 2 does not match its hash"),
        (lambda: remove(events.filter(seq=3)), of_game + "event 3 is missing"),
        (lambda: remove(events.filter(seq=game.seq)), of_game + f"the events stop at event {game.seq - 1}"),
        (lambda: row.update(seq=2, head_hash=events.get(seq=2).hash), of_game + "the head is not signed"),
        (lambda: row.update(seq=2), of_game + "there are events past the signed head"),
        (
            lambda: row.update(secret="no"),
            of_game + "it, or a row that it depends on, is missing or unreadable",
        ),
        (lambda: row.update(round=9), of_game + "its row differs from its events in round"),
        (lambda: row.update(host=None), of_game + "its row differs from its events in host"),
        (lambda: events.filter(seq=2).update(request_key="k"), of_game + "the receipt kept with event 2"),
        (
            lambda: seats.filter(number=1).update(score=9),
            of_game + "the 2nd seat differs from the events in score",
        ),
        (lambda: remove(seats.filter(number=0)), of_game + "the 1st seat was removed"),
        (
            lambda: [remove(rows) for rows in (events, seats, row)],
            of_table + f"its game {game.id} was removed",
        ),
        (lambda: remove(links), of_game + "it is not at a table"),
        (lambda: links.update(void=True), of_table + "its result comes from no game"),
        (lambda: sides.update(place=1), of_table + "its result is not the one that its games give"),
        (lambda: sides.update(player=cup.organiser), of_table + "its players are not those of its game"),
        (lambda: remove(sides.filter(position=0)), of_table + "a side that played here was removed"),
        (lambda: Table.objects.filter(id=table.id).update(status="void"), of_table + "it is marked as void"),
        (lambda: words.update(text="I was paid"), of_game + f"the words of the ruling at event {ruling.seq}"),
        (lambda: Ruling.objects.update(kind="dismiss"), of_game + f"ruling {ruling.id} differs"),
        (lambda: remove(Ruling.objects.all()), of_game + f"the row of the ruling at event {ruling.seq}"),
        (lambda: remove(JournalEntry.objects.filter(action="ruled")), '0 lines of the kind "ruled"'),
        (lambda: Dispute.objects.update(status="open"), "has a ruling, and is marked as open"),
        (lambda: Dispute.objects.update(status="lapsed"), '0 lines of the kind "dispute_lapsed"'),
        (lambda: Rating.objects.filter(player__username="p01").update(value=9), "the rating of account"),
        (lambda: remove(RatingChange.objects.filter(game=game)), f"the ratings kept after game {game.id}"),
    ]
    for tamper, expected in cases:
        assert expected in findings_after(tamper, League.objects.get())
    assert findings_after(lambda: words.update(text="", salt="")) == ""


def test_a_friendly_that_was_removed_is_named_by_what_it_left(ada, ben):
    game = new_game(ada, ben)
    assert f"game {game.id} was removed, and games_seat" in findings_after(lambda: remove(Game.objects.all()))


@pytest.mark.slow
def test_gaps_in_the_journal_show_where_its_numbering_has_none(cup):
    line, last = JournalEntry.objects.filter(action="entered").first(), JournalEntry.objects.first()
    found = findings_after(lambda: remove(JournalEntry.objects.filter(id__in=[line.id, last.id])))
    assert (f"between {line.id - 1} and {line.id + 1} were removed" in found) != ON_POSTGRESQL
    assert (f"and ran to line {last.id}" in found) != ON_POSTGRESQL


def test_a_stacked_deal_is_found_and_no_card_is_shown(ada, ben):
    game = started_game(ada, ben, hands=HANDS, jokers=1)
    (found,) = findings()
    assert re.fullmatch(
        rf"Game {game.id}: event \d is chained and signed, but is not what the rules give.", found
    )


@pytest.mark.slow
def test_typed_results_byes_and_ratings_that_are_pending_are_no_fault(event):
    cup = event({**SWISS, "games_per_table": 2}, entries=5).start()
    cup.type_result(*((name, place) for place, name in enumerate(cup.table_of("p01")["players"], start=1)))
    cup.play_games()
    cup.do(cup.entry("p02") + "withdraw/")
    ratings.catch_up(cup.league)
    cup.play_to_the_end()
    assert findings() == []


@pytest.mark.slow
def test_the_command_says_what_it_checked_and_fails_on_a_fault(cup):
    out = StringIO()
    call_command("audit", stdout=out)
    assert out.getvalue() == "Checked. Games: 4. Tables: 4. Tournaments: 1. Leagues: 1.\nNo faults found.\n"

    Seat.objects.update(score=1)
    call_command("audit", league=leagues.create_league(cup.organiser, name="Other").id, stdout=out)
    if ON_POSTGRESQL:
        connection.check_constraints()
    drop_guards()
    with pytest.raises(CommandError, match="Faults found") as failure:
        call_command("audit", stdout=out)
    assert failure.value.returncode == 1
    assert "Triggers: games_event is no longer append-only" in out.getvalue()


@pytest.mark.django_db(transaction=True)
def test_a_move_in_the_middle_of_a_check_is_neither_held_up_nor_a_fault(ada, ben):
    game, links = started_game(ada, ben), history.checked_links

    def links_after_a_move(row):
        (accepted,) = at_once(lambda: bot_move(game, lambda *_: {"type": "resign"}))
        assert accepted.state.seq > row.seq
        return links(row)

    with patch.object(history, "checked_links", links_after_a_move):
        assert findings() == []
    assert Game.objects.get().status == "finished"
