"""The fault run's check of the log passes a sound one, and can fail."""

from tests.faults.log_checks import faults_of
from tests.tournaments.conftest import event  # noqa: F401
from tests.tournaments.events import KNOCKOUT, ok
from tournaments.log import chain
from tournaments.models import LogLine, Tournament
from tournaments.services.base import log as writer


def test_a_missing_or_doubled_line_and_a_lost_head_are_found(event, api):  # noqa: F811
    cup = event(KNOCKOUT).start()
    cup.play_to_the_end()
    log, tables, head = cup.rows("log/"), cup.rows("tables/"), ok(cup.get("head/"))
    games = [game for table in tables for game in table["games"]]
    records = {game: ok(api(None).get(f"/api/v1/games/{game}/record/"))["events"] for game in games}

    def found(log, heads=(), records=records):
        return " ".join(faults_of(log, heads, tables, records))

    assert found(log, [(head["seq"], head["hash"])]) == ""
    assert "lacks ('tournament_finished',)" in found(log[:-1])
    assert "does not follow line 1" in found([log[0], *log[2:]])
    assert "kept at line 2 is not in the log" in found(log, [(2, head["hash"])])
    assert "last hash of game" in found(log, records={game: events[:-1] for game, events in records.items()})
    result = LogLine.objects.filter(type="table_finished").first()
    writer.append(Tournament.objects.get(), chain.read_line(result.text, result.hash).line)
    assert found(cup.rows("log/")).endswith("once too often")
