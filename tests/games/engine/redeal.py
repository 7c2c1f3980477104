"""Rewrites a history as it would have been had the cards that a viewer never saw lain differently."""

from dataclasses import dataclass

from msgspec.structs import replace

from games.engine import events
from games.engine.cards import ORDINARY_SUIT


@dataclass(eq=False)
class Slip:
    """One physical card, followed through a round. With two decks its face alone would not identify it."""

    face: str
    seen: bool
    claimed: bool = False


def redeal(history, viewer, rng):
    discard_on_top = history[0][0].rules.swap_discard == "top"
    rounds = [[]]
    for event, _ in history:
        if isinstance(event, events.RoundDealt):
            rounds.append([])
        rounds[-1].append(event)
    rewritten = rounds[0]
    for happened in rounds[1:]:
        slips, fields = _follow(happened, viewer, discard_on_top)
        _shuffle([slip for slip in slips if not slip.seen], rng)
        for event, changes in zip(happened, fields, strict=True):
            rewritten.append(replace(event, **{name: _faces(value) for name, value in changes.items()}))
    return [(event, at) for event, (_, at) in zip(rewritten, history, strict=True)]


def _follow(happened, viewer, discard_on_top):
    """A round's slips, and for each event the fields that name any."""
    dealt = happened[0]
    hands = [[Slip(card, seat == viewer) for card in hand] for seat, hand in enumerate(dealt.hands)]
    pile = [Slip(card, seen=False) for card in dealt.draw_pile]
    slips = [slip for cards in (*hands, pile) for slip in cards]
    fields, trick = [{"hands": tuple(map(tuple, hands)), "draw_pile": tuple(pile)}], {}
    for event in happened[1:]:
        fields.append({})
        match event:
            case events.CardPlayed():
                slip = fields[-1]["card"] = trick[event.seat] = _take(hands[event.seat], event.card)
                slip.claimed = event.claim is not None
                slip.seen |= not slip.claimed
            case events.CardSwapped():
                discarded, drawn = _take(hands[event.seat], event.discarded), pile.pop(0)
                drawn.seen |= event.seat == viewer
                hands[event.seat].append(drawn)
                pile.insert(0 if discard_on_top else len(pile), discarded)
                fields[-1] = {"discarded": discarded, "drawn": drawn}
            case events.ClaimChallenged():
                trick[event.target].seen = True
            case events.TrickWon():
                for slip in trick.values():
                    slip.seen = True
    return slips, fields


def _take(hand, face):
    return hand.pop([slip.face for slip in hand].index(face))


def _shuffle(slips, rng):
    faces = rng.sample([slip.face for slip in slips], len(slips))
    # A claim tells the truth about its suit, so face-down cards choose first and keep theirs.
    for slip in sorted(slips, key=lambda slip: not slip.claimed):
        suit = ORDINARY_SUIT.get(slip.face)
        slip.face = next(face for face in faces if not slip.claimed or ORDINARY_SUIT.get(face) == suit)
        faces.remove(slip.face)


def _faces(value):
    return value.face if isinstance(value, Slip) else tuple(map(_faces, value))
