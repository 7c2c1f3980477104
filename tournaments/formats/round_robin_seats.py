"""Seat order for a whole schedule."""

from collections import deque
from itertools import permutations

from .table_plan import History, Table


def share_seats(tables: list[Table], entrants: int, sides: int) -> None:
    """Reorder the tables, given in order of play, so that every entry has each seat about equally often.

    When all tables are full, an entry's counts for any two seats end at most 1 apart.
    """
    history = History(entrants, sides)
    tables_of: list[list[Table]] = [[] for _ in range(entrants)]
    for table in tables:
        table[:] = history.in_fairest_seats(table)
        history.record(table)
        for entry in table:
            tables_of[entry].append(table)

    improved = True
    while improved:  # each trade lowers the sum of the squared counts, so this ends
        improved = False
        for entry, counts in enumerate(history.seats):
            for often, seldom in permutations(range(sides), 2):
                if counts[often] - counts[seldom] > 1:
                    improved |= _trade(entry, often, seldom, tables_of, history.seats)


def _trade(start: int, often: int, seldom: int, tables_of: list[list[Table]], seats: list[list[int]]) -> bool:
    """Pass a turn in seat `often` along a chain of tables to an entry who can better take it.

    Those in the middle of the chain gain that seat at one table and lose it at the next.
    """
    surplus = seats[start][often] - seats[start][seldom]
    reached_at: dict[int, Table] = {start: []}
    waiting = deque([start])
    while waiting:
        entry = waiting.popleft()
        if seats[entry][often] - seats[entry][seldom] < surplus - 2:
            break
        for table in tables_of[entry]:
            if len(table) > max(often, seldom) and table[often] == entry and table[seldom] not in reached_at:
                reached_at[table[seldom]] = table
                waiting.append(table[seldom])
    else:
        return False

    while table := reached_at[entry]:
        giver = table[often]
        table[often], table[seldom] = entry, giver
        for one, gained, lost in ((entry, often, seldom), (giver, seldom, often)):
            seats[one][gained] += 1
            seats[one][lost] -= 1
        entry = giver
    return True
