"""Standings, the control room and seating at 10,000 entrants beside 1,000: a Swiss after three rounds.

Seating is all that the worker does between two rounds: pairing, writing the tables and opening their games.
"""

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, medians, seconds_of, show

SIZES = (1_000, 10_000)
ROUNDS_PLAYED = 3
FINISH_AT_RANDOM = """
    UPDATE tournaments_side SET place = drawn.place, score = 200 - 40 * drawn.place - (random() * 30)::int
        FROM (SELECT id, rank() OVER (PARTITION BY table_id ORDER BY random()) AS place
              FROM tournaments_side WHERE place IS NULL) drawn
        WHERE drawn.id = tournaments_side.id;
    UPDATE tournaments_table SET status = 'finished', source = 'over_the_board' WHERE status = 'playing';
    ANALYZE;
"""


def between_rounds(entrants):
    from tests.benchmarks import fields
    from tournaments.services.lifecycle import running
    from tournaments.services.play import progress

    organiser, tournament = fields.new_swiss(fields.new_accounts(entrants), 9, over_the_board=True)
    tournament = running.start(organiser, tournament)
    for round_ in range(ROUNDS_PLAYED):
        if round_:
            progress.advance(tournament.id)
        with connection.cursor() as cursor:
            cursor.execute(FINISH_AT_RANDOM)
    tournament.over_the_board = False
    tournament.save(update_fields=["over_the_board"])
    return organiser, tournament


def seat(tournament, *, keep):
    from tests.benchmarks import fields
    from tournaments.services.play import progress

    with transaction.atomic():
        seconds = seconds_of(lambda: progress.advance(tournament.id))
        assert tournament.tables.filter(games__isnull=False).count() * fields.TABLE_SIZE in SIZES
        transaction.set_rollback(not keep)
    return seconds


def pages_of(organiser, tournament):
    client = Client(headers={"Host": "localhost"})
    client.force_login(organiser)

    def reader(path):
        def read():
            assert client.get(path).status_code == 200

        return read

    return {
        "standings": reader(f"/api/v1/tournaments/{tournament.id}/standings/"),
        "the control room": reader(f"/admin/tournaments/tournament/{tournament.id}/"),
    }


def queries_of(read):
    with CaptureQueriesContext(connection) as queries:
        read()
    return len(queries)


def compare(name, timers, rounds):
    seconds = medians(timers, rounds)
    for size in SIZES:
        show(f"{name}, {size:,}", seconds[size] * 1000, "ms")
    show(f"{name}, ratio", seconds[SIZES[1]] / seconds[SIZES[0]], "x", at_most=15)


def main():
    heading("10,000 entrants beside 1,000, PostgreSQL")
    with sites.installation() as site:
        sites.join(site)
        events = {size: between_rounds(size) for size in SIZES}
        compare("seating", {size: lambda size=size: seat(events[size][1], keep=False) for size in SIZES}, 3)
        for _, tournament in events.values():
            seat(tournament, keep=True)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
        pages = {size: pages_of(*event) for size, event in events.items()}
        for name in pages[SIZES[0]]:
            reads = {size: pages[size][name] for size in SIZES}
            compare(name, {size: lambda read=read: seconds_of(read) for size, read in reads.items()}, 5)
            few, many = map(queries_of, reads.values())
            show(f"{name}, queries at {SIZES[0]:,}", few)
            show(f"{name}, queries at {SIZES[1]:,}", many, at_most=few)


if __name__ == "__main__":
    main()
