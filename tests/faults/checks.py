"""What must hold, from what the clients saw and the final records. Each check yields what is wrong."""

from collections import Counter, defaultdict

from tests.faults.event import TABLES_BY_ROUND
from tests.faults.schedule import MOVES_WITHOUT_REDIS

MOVE_EVENTS = ("seat_ready", "card_swapped", "claim_challenged", "doubled_down")


def receipts_by_key(exchanges):
    receipts = defaultdict(set)
    for exchange in exchanges:
        if receipt := exchange.receipt:
            receipts[exchange.key].add((receipt["game"], receipt["seq"], receipt["hash"]))
    return receipts


def lost_or_repeated_moves(exchanges, records):
    recorded = {(game, event["seq"], event["hash"]) for game, events in records.items() for event in events}
    accepted = Counter()
    for key, receipts in receipts_by_key(exchanges).items():
        if len(receipts) > 1:
            yield f"the key {key} got {len(receipts)} different receipts"
        for game, seq, _ in receipts - recorded:
            yield f"the receipt for event {seq} of game {game} is not in the record"
        accepted.update({game for game, _, _ in receipts})
    for game, events in records.items():
        if (applied := sum(map(_is_a_move, events))) != accepted[game]:
            yield f"game {game} holds {applied} moves, and its players got receipts for {accepted[game]}"


def _is_a_move(event):
    data = event["data"]
    return (
        event["type"] in MOVE_EVENTS
        or data.get("by") == "player"
        or (event["type"] == "seats_forfeited" and data["reason"] == "resigned")
    )


def failed_requests(exchanges):
    for exchange in exchanges:
        if exchange.status == 503 and not exchange.retry_after.isdecimal():
            yield f"{exchange.path} answered 503 with no Retry-After"
        elif exchange.status != 503 and (exchange.status or 0) >= 500:
            yield f"{exchange.path} answered {exchange.status}"


def rounds_not_scored_once(records):
    for game, events in records.items():
        scored = [event["data"]["round"] for event in events if event["type"] == "round_scored"]
        dealt = [event["data"]["round"] for event in events if event["type"] == "round_dealt"]
        cut_short = any(event["type"] == "seats_forfeited" for event in events)
        in_order = dealt == list(range(1, len(dealt) + 1))
        if not in_order or not (scored == dealt or (cut_short and scored == dealt[:-1])):
            yield f"game {game} dealt the rounds {dealt} and scored {scored}"


def rounds_not_seated_once(tables, journal):
    seatings = sum(line["action"] == "round_seated" for line in journal)
    if seatings != len(TABLES_BY_ROUND):
        yield f"the journal tells of {seatings} seatings"
    by_round = Counter((table["stage"], table["round"]) for table in tables)
    if by_round != TABLES_BY_ROUND:
        yield f"the tables of each stage and round number {dict(by_round)}"
    seats = Counter((table["stage"], table["round"], name) for table in tables for name in table["players"])
    for (stage, round_, name), count in seats.items():
        if count > 1:
            yield f"{name} has {count} seats in round {round_} of stage {stage}"
    for table in tables:
        if len(table["games"]) != 1:
            yield f"table {table['id']} has {len(table['games'])} games"


def moves_during(exchanges, spell):
    return [exchange for exchange in exchanges if exchange.key and spell.start <= exchange.sent <= spell.end]


def moves_held_up_by_redis(exchanges, spells, longest_move):
    for spell in (spell for spell in spells if spell.part == "redis"):
        moves = moves_during(exchanges, spell)
        accepted = {move.key for move in moves if move.receipt and move.ended <= spell.end}
        if len(accepted) < MOVES_WITHOUT_REDIS:
            yield f"{len(accepted)} moves were accepted in {spell.end - spell.start:.0f} s without Redis"
        for move in moves:
            if move.ended - move.sent > longest_move:
                yield f"a move took {move.ended - move.sent:.2f} s"


def wrong_answers_about_the_database(exchanges, spells):
    spells = [spell for spell in spells if spell.part == "database"]
    for spell in spells:
        answers = {exchange.status for exchange in exchanges if exchange.within(spell.start, spell.end)}
        # None is a connection that the server closed for being idle, just as it was used again.
        if answers - {None} != {503}:
            yield f"with the database down, the answers were {answers or 'never sent'}"
    for exchange in exchanges:
        excused = any(exchange.sent <= spell.mended and exchange.ended >= spell.struck for spell in spells)
        if exchange.status == 503 and not excused:
            yield f"{exchange.path} answered 503 while the database was up"
