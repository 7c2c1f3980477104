"""Between the formats' values, which may grow, and the bundle's, which may not."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import asdict, fields

from games.engine.rules import OPTIONS_ADDED, Rules
from games.translation import Phrase, phrase
from tournaments.audit import bundle
from tournaments.formats import values
from tournaments.formats.standings import standings
from tournaments.formats.tie_breaks import TIE_BREAKS

Shape = TypeVar("Shape", bound=Struct)

# What `competition_in` fills in.
_COMPETITION_FIELDS = ("entries", "stages", "scoring", "penalties", "withdrawn", "disqualified", "draw")
_STAGE_FIELDS = ("settings", "groups", "results")
_APART = phrase("keeping entries apart")
_WORDS = {"away": phrase("rounds away"), "apart": _APART, "apart_rounds": _APART}


def narrowed(value: Struct, shape: type[Shape]) -> Shape:
    return shape(**{name: getattr(value, name) for name in shape.__struct_fields__})


def unknown_to_bundle(competition: values.Competition, rules: Rules) -> list[Phrase]:
    """In words, whatever a bundle would have to leave out, and so would give a false account without."""
    unknown = [
        *(
            phrase("the rule option {name}", name=name)
            for name in _in_use(rules, OPTIONS_ADDED[bundle.RULES_VERSION])
        ),
        *(
            phrase("the tie-break {name}", name=name)
            for name in competition.scoring.tie_breaks
            if name not in bundle.TIE_BREAKS
        ),
        *(
            phrase("the format {name}", name=stage.settings.format)
            for stage in competition.stages
            if stage.settings.format not in get_args(bundle.FormatName)
        ),
    ]
    parts: list[tuple[Struct, Collection[str]]] = [
        (competition, _COMPETITION_FIELDS),
        (competition.scoring, bundle.Scoring.__struct_fields__),
        *((stage, _STAGE_FIELDS) for stage in competition.stages),
        *((stage.settings, bundle.Settings.__struct_fields__) for stage in competition.stages),
        *((penalty, bundle.Penalty.__struct_fields__) for penalty in competition.penalties),
    ]
    unknown += [
        _WORDS.get(name, phrase("the setting {name}", name=name))
        for part, known in parts
        for name in _in_use(part, known)
    ]
    return list(dict.fromkeys(unknown))


def standing_rows(competition: values.Competition, more: Sequence[str] = ()) -> tuple[dict[str, Any], ...]:
    """With `more` fields. Fractions are written as text, since a float has no one spelling to sign."""
    fractions = {
        *bundle.FRACTIONS,
        *(name for name in more if name in TIE_BREAKS and not TIE_BREAKS[name].whole),
    }
    flat = (standing.as_dict() for standing in standings(competition))
    return tuple(
        {
            name: f"{row[name]:.4f}" if name in fractions else row[name]
            for name in (*bundle.STANDING_FIELDS, *more)
        }
        for row in flat
    )


def competition_in(whole: bundle.Bundle) -> values.Competition:
    """Whatever the formats have gained since the bundle's release keeps its default."""
    tables = sorted(whole.tables, key=lambda table: (table.round, table.group, table.number))

    def results(stage: int) -> Iterator[values.Result]:
        for table in tables:
            if table.stage == stage and table.result:
                outcomes = tuple(values.Outcome(**asdict(outcome)) for outcome in table.result)
                yield values.Result(table.round, table.number, outcomes, table.group)

    return values.Competition(
        entries=tuple(entry.id for entry in whole.entries),
        stages=tuple(
            values.StageRecord(
                values.Settings(**asdict(stage.settings)), stage.groups, tuple(results(number))
            )
            for number, stage in enumerate(whole.stages, start=1)
        ),
        scoring=values.Scoring(**asdict(whole.tournament.scoring)),
        penalties=tuple(values.Penalty(**asdict(penalty)) for penalty in whole.penalties),
        withdrawn=frozenset(entry.id for entry in whole.entries if entry.status == "withdrawn"),
        disqualified=frozenset(entry.id for entry in whole.entries if entry.status == "disqualified"),
        draw=whole.tournament.draw,
    )


def _in_use(value: Struct, known: Collection[str]) -> Iterator[str]:
    """The fields that are neither `known` nor at their default."""
    for name in value.__struct_fields__:
        if name not in known:
            field = next(field for field in fields(value) if field.name == name)
            default = field.default_factory() if callable(field.default_factory) else field.default
            if getattr(value, name) != default:
                yield name
