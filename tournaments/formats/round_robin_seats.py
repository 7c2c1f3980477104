"""Seat order for a whole schedule."""

from collections import Counter, defaultdict

from .designs import Round
from .table_plan import History

Node = tuple[str, int, int]  # a table (its round and number), or an entry's run of games (entry and run)


def share_seats(schedule: list[Round], entrants: int, sides: int) -> None:
    """Reorder each table so that an entry has every seat once in each run of `sides` games.

    That is an edge colouring of the bipartite graph of tables and runs, which always exists (König). A short
    table lacks the last seats, so there the order is only the fairest that is left.
    """
    links: defaultdict[Node, dict[int, Node]] = defaultdict(dict)
    games: Counter[int] = Counter()
    tables = {
        ("table", round_, number): table
        for round_, tables in enumerate(schedule)
        for number, table in enumerate(tables)
        if len(table) > 1
    }
    for node, table in tables.items():
        for entry in table:
            run = ("run", entry, games[entry] // sides)
            games[entry] += 1
            seat, spare = (next(one for one in range(sides) if one not in links[end]) for end in (node, run))
            if seat in links[run]:
                _exchange(links, run, seat, spare)
            links[node][seat], links[run][seat] = run, node

    history = History(entrants, sides)
    for node, table in tables.items():
        table[:] = [entry for _, (_, entry, _) in sorted(links[node].items())]
        history.record(table)
    for table in tables.values():
        if len(table) < sides:
            history.record(table, -1)
            table[:] = history.in_fairest_seats(table)
            history.record(table)


def _exchange(links: dict[Node, dict[int, Node]], start: Node, seat: int, spare: int) -> None:
    """Free `seat` at `start`, by exchanging it with `spare` along the path on which the two alternate."""
    node: Node | None = start
    while node is not None:
        seats = links[node]
        node, previous = seats.pop(seat, None), seats.pop(spare, None)
        if node is not None:
            seats[spare] = node
        if previous is not None:
            seats[seat] = previous
        seat, spare = spare, seat
