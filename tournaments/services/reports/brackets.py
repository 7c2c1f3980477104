"""A tournament's brackets, kept ready, and named a part at a time for tournaments/bracket.html."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _
from msgspec import Struct

from tongist.accounts.models import User
from tongist.core.db.transactions import read_snapshot
from tongist.core.finding import Found, Sought, pick
from tournaments.formats.dependence import Where
from tournaments.formats.kept import Kept, in_words, kept_places
from tournaments.formats.picture import Box, Line, Picture, draw
from tournaments.formats.picture_parts import Part, Place, Tree, place_of
from tournaments.formats.values import EntryId
from tournaments.models import Entry, Round, Side, Stage, Table, TableGame, Tournament
from tournaments.services.base import finding, following, keeping, kept_tables, reading

NO_GAME = (None, False)


class Brackets(Struct):
    trees: dict[int, Tree]  # by stage
    let_stand: tuple[tuple[str, Kept], ...]  # each with its table's label, in English


class NamedBox(NamedTuple):
    box: Box
    lines: list[tuple[Line, str]]  # each with the name to show
    game: UUID | None  # the table's latest that counts
    in_play: bool
    earlier: str  # the `part` that leads to it, if that is not shown
    is_found: bool


class Drawn(NamedTuple):
    stage: Stage
    picture: Picture
    boxes: list[NamedBox]
    let_stand: list[str]
    ways: list[tuple[str, str]]  # to other parts: words, and a `part`
    is_part: bool
    followed: frozenset[EntryId] = frozenset()  # whose places are marked


class Shown(NamedTuple):
    brackets: list[Drawn]
    found: Found | None

    @property
    def is_long(self) -> bool:
        return sum(len(drawn.boxes) for drawn in self.brackets) > 32 or any(
            drawn.is_part for drawn in self.brackets
        )


def make(snapshot: following.Snapshot) -> Brackets:
    competition, trees = snapshot.competition, {}
    kept = list(kept_places(competition, snapshot.let_stand, snapshot.seated))
    for stage in range(1, len(competition.stages) + 1):
        seated = {
            (at.group, at.round, at.number): entries
            for at, entries in snapshot.seated.items()
            if at.stage == stage
        }
        if picture := draw(competition, stage, seated, kept):
            trees[stage] = Tree(picture)
    return Brackets(trees, tuple((snapshot.let_stand[one.where], one) for one in kept))


KEEPER = keeping.Keeper("brackets", Brackets, make)


def brackets_of(
    tournament: Tournament,
    stages: Iterable[Stage],
    viewer: User | None = None,
    sought: Sought | None = None,
    part: str = "",
    *,
    for_staff: bool = False,
) -> Shown:
    """A big one opens on `part`, or else on whoever is sought, or else on the viewer's own table.

    Only staff may be shown a draft's cut and swaps. Others are told who is a bot.
    """
    draft = reading.current_round(tournament) if for_staff else None
    kept = _with_draft(tournament, draft) if draft and not draft.published else KEEPER.of(tournament, viewer)
    trees = {stage: kept.trees[stage.number] for stage in stages if stage.number in kept.trees}

    def last_stage_of(entry: UUID) -> Stage | None:
        return next((stage for stage in reversed(trees) if str(entry) in trees[stage].latest), None)

    found = sought and pick(sought, list(filter(last_stage_of, finding.entries(tournament, sought))))
    followed = [found.id] if found else []
    if viewer and not found and not for_staff and not all(tree.is_small for tree in trees.values()):
        followed = finding.entries(tournament, Sought(account=viewer.id))
    drawn = []
    for stage, tree in trees.items():
        own = next((tree.latest[str(entry)] for entry in followed if str(entry) in tree.latest), None)
        shown = tree.part(_root(stage, part) or (own and tree.around(own)))
        let_stand = [one for one in kept.let_stand if one[1].where.stage == stage.number]
        marked = own if found and last_stage_of(found.id) == stage else None
        named = _named(stage, shown, let_stand, marked, not tree.is_small, tell_bots=not for_staff)
        drawn.append(named._replace(followed=frozenset(map(str, followed))))
    return Shown(drawn, found)


def _with_draft(tournament: Tournament, draft: Round) -> Brackets:
    """A draft is in no line, but follows from the log and its swaps."""

    def from_rows() -> Brackets:
        with read_snapshot():
            snapshot = following.of_rows(tournament)
            seated = dict(snapshot.seated)
            sides = Side.objects.filter(table__round=draft).exclude(table__status=Table.Status.VOID)
            drafted: dict[Where, tuple[EntryId, ...]] = {}
            for group, number, entry in sides.values_list("table__group", "table__number", "entry"):
                where = Where(draft.stage.number, draft.number, group, number)
                drafted[where] = (*drafted.get(where, ()), str(entry))
            competition = reading.competition_of(tournament)
        return make(snapshot._replace(competition=competition, seated=seated | drafted))

    if draft.swaps is None:
        return from_rows()
    stamp = (tournament.head.hash, draft.id, draft.swaps)
    return keeping.derived("draft brackets", tournament.id, stamp, from_rows, _size)


def _size(kept: Brackets) -> int:
    return sum(len(tree.picture.boxes) for tree in kept.trees.values())


def _root(stage: Stage, part: str) -> Place | None:
    """`2.1.7.3` ends at table 3 of round 7, in group 1 of stage 2."""
    try:
        in_stage, group, round_, number = map(int, part.split("."))
    except ValueError:
        return None
    return (group, round_, number) if in_stage == stage.number else None


def _named(
    stage: Stage,
    part: Part,
    let_stand: list[tuple[str, Kept]],
    marked: Place | None,
    is_part: bool,
    *,
    tell_bots: bool,
) -> Drawn:
    boxes = part.picture.boxes
    ids = {line.entry for box in boxes for line in box.lines if line.entry}
    ids.update(entry for __, kept in let_stand for entry in kept.stayed + kept.kept_out)
    names, shown = {}, {}
    rows = Entry.objects.filter(id__in=ids).order_by()
    for id_, name, *bots in rows.values_list("id", "name", "player__is_bot", "partner__is_bot"):
        names[str(id_)] = name
        shown[str(id_)] = _("{name} (bot)").format(name=name) if tell_bots and any(bots) else name
    games = _games(stage, boxes)

    def address(place: Place) -> str:
        return ".".join(map(str, (stage.number, *place)))

    named = [
        NamedBox(
            box,
            [(line, shown[line.entry] if line.entry else line.source) for line in box.lines],
            games.get(place_of(box), NO_GAME)[0],
            games.get(place_of(box), NO_GAME)[1],
            address(place_of(box)) if place_of(box) in part.earlier else "",
            place_of(box) == marked,
        )
        for box in boxes
    ]
    told = [
        in_words(
            kept_tables.label_of(label, kept.where),
            [names[one] for one in kept.stayed],
            [names[one] for one in kept.kept_out],
        )
        for label, kept in let_stand
    ]
    if part.later:
        ways = [(_("Previous part"), part.above), (_("Next part"), part.below)]
    else:
        ways = [(_("Previous group"), part.above), (_("Next group"), part.below)]
    ways += [(_("Later rounds"), part.later), (_("Last rounds"), part.last)]
    return Drawn(stage, part.picture, named, told, [(text, address(to)) for text, to in ways if to], is_part)


def _games(stage: Stage, boxes: list[Box]) -> dict[Place, tuple[UUID, bool]]:
    groups, rounds, numbers = map(set, zip(*map(place_of, boxes), strict=True))
    tables = Table.objects.filter(
        round__in=stage.seated_rounds.filter(number__in=rounds), group__in=groups, number__in=numbers
    ).exclude(status=Table.Status.VOID)
    links = TableGame.objects.filter(table__in=tables, void=False)
    return {
        (group, round_, number): (game, ended_at is None)
        for group, round_, number, game, ended_at in links.values_list(
            "table__group", "table__round__number", "table__number", "game", "game__ended_at"
        )
    }
