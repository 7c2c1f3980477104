"""The tables that were let stand despite a correction. Only the log knows which they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from games.translation import Phrase, phrase
from tournaments.formats.dependence import Where
from tournaments.formats.kept import Kept, in_words, kept_places
from tournaments.formats.table_labels import label_phrase
from tournaments.formats.values import EntryId
from tournaments.log import chain, lines
from tournaments.models import Side, Table, Tournament
from tournaments.services.base import reading

STAYED, KEPT_OUT = "stayed", "kept_out"


class Told(NamedTuple):
    kept: Kept
    text: str


def told(tournament: Tournament) -> list[Told]:
    """One query, for a tournament that has none."""
    kept = places(tournament)
    if not kept:
        return []
    sides = Side.objects.filter(
        table__tournament=tournament, table__round__number__in={at.round for at in kept}
    ).exclude(table__status=Table.Status.VOID)
    of_table = ("round__stage__number", "round__number", "group", "number", "label")
    seated, labels = defaultdict(list), {}
    for entry, *at, label in sides.values_list("entry", *(f"table__{name}" for name in of_table)):
        seated[Where(*at)].append(str(entry))
        labels[Where(*at)] = label
    names = {str(id_): name for id_, name in tournament.entries.values_list("id", "name")}
    found = []
    for one in kept_places(reading.published_competition(tournament), kept, seated):
        stayed, kept_out = ([names[entry] for entry in some] for some in (one.stayed, one.kept_out))
        found.append(Told(one, in_words(label_of(labels[one.where], one.where), stayed, kept_out)))
    return found


def marks_of(found: Iterable[Kept]) -> dict[EntryId, str]:
    marks: dict[EntryId, str] = {}
    for one in found:
        marks |= dict.fromkeys(one.kept_out, KEPT_OUT) | dict.fromkeys(one.stayed, STAYED)
    return marks


def label_of(label: str, place: Where) -> str:
    return str(phrase_of(label, place))


def phrase_of(label: str, place: Where) -> Phrase:
    table = name_of(label, place)
    return phrase("{table} (stage {stage}, round {round})", table=table, stage=place.stage, round=place.round)


def name_of(label: str, place: Where) -> Phrase:
    return label_phrase(label) if label else phrase("Table {number}", number=place.number)


def places(tournament: Tournament) -> set[Where]:
    first = tournament.log.filter(type=lines.TableKept.type).order_by("seq").values("seq")[:1]
    rows = tournament.log.filter(type__in=[lines.TableKept.type, lines.TablesRemoved.type], seq__gte=first)
    found = set()
    for text, hash_ in rows.order_by("seq").values_list("text", "hash"):
        match chain.read_line(text, hash_).line:
            case lines.TableKept() as line:
                found.add(line.where)
            case lines.TablesRemoved(stage=stage, round=round_, tables=tables):
                found -= {Where(stage, round_, table.group, table.number) for table in tables}
    return found
