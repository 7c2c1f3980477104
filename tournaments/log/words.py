"""Tells each line of a log in a sentence. Who did it, and when, is left to the caller."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from games import translation
from games.translation import gettext as _
from games.translation import gettext_noop, ngettext
from tournaments.formats import reported
from tournaments.formats.values import EntryId
from tournaments.log import lines
from tournaments.log.state import State

MOST_NAMED = 6

_PLAIN: dict[type[lines.Line], str] = {
    lines.TournamentCreated: gettext_noop("The tournament was created."),
    lines.TournamentAdopted: gettext_noop(
        "The log begins here. All that came before is as the server gave it."
    ),
    lines.TournamentPaused: gettext_noop("The tournament was paused."),
    lines.TournamentResumed: gettext_noop("The tournament was resumed."),
    lines.TournamentFinished: gettext_noop("The tournament finished."),
    lines.TournamentReopened: gettext_noop("The tournament was reopened by a correction."),
    lines.TournamentClosed: gettext_noop("The tournament was ended early, with the standings as they were."),
    lines.TournamentCancelled: gettext_noop("The tournament was cancelled."),
    lines.ServerRestored: gettext_noop(
        "The server was restored from a backup. Whatever came after that backup was lost."
    ),
}
_STARTED = {
    "typed": gettext_noop(
        "The tournament started. Entries with no typed seed were seeded in order of entry."
    ),
    "rating": gettext_noop("The tournament started. Entries with no typed seed were seeded by rating."),
    "draw": gettext_noop("The tournament started. Entries with no typed seed were seeded by lot."),
}
_LAPSED = {
    "players": gettext_noop("The time of {table} lapsed, because of a change of players."),
    "pause": gettext_noop("The time of {table} lapsed, because of a pause."),
    "outage": gettext_noop("The time of {table} lapsed, because of an outage."),
}
_DEADLINES = {
    None: gettext_noop("The deadline of {tables} of {round} was set for {time}."),
    "players": gettext_noop(
        "The deadline of {tables} of {round} was put off after a change of players, to {time}."
    ),
    "pause": gettext_noop("The deadline of {tables} of {round} was put off after a pause, to {time}."),
    "outage": gettext_noop("The deadline of {tables} of {round} was put off after an outage, to {time}."),
}
_TIME_CAUSES = {
    "outage": gettext_noop("since an outage took some of the time for disputes"),
    "zone": gettext_noop("as the league changed its time zone"),
}
_SOURCES = {
    "played": gettext_noop("{table} finished"),
    "walkover": gettext_noop("{table} was a walkover"),
    "over_the_board": gettext_noop("{table} was played over the board"),
}
RULINGS = {
    "dismiss": gettext_noop("By a ruling at {table}, a dispute was dismissed."),
    "adjust_score": gettext_noop("By a ruling at {table}, a score was adjusted."),
    "void_round": gettext_noop("By a ruling at {table}, a deal was voided and dealt again."),
    "forfeit": gettext_noop("By a ruling at {table}, a seat was forfeited."),
    "reinstate": gettext_noop("By a ruling at {table}, a seat was reinstated."),
    "set_places": gettext_noop("By a ruling at {table}, the places were set."),
    "replay": gettext_noop("By a ruling at {table}, the game was set aside, and counts for nothing."),
}


class Names(NamedTuple):
    """What to call the things that lines know by id. Only those that a sentence uses are looked up."""

    entries: Mapping[EntryId, str]
    accounts: Mapping[lines.AccountId, str]
    settings: Mapping[str, str]
    time: Callable[[datetime], str]


class NoWords(LookupError):
    pass


def sentence(line: lines.Line, before: State, names: Names) -> str:
    """Of `before`, it reads the settings, the penalties and the tables of the line's own round."""
    text = (
        (_(_PLAIN[type(line)]) if type(line) in _PLAIN else None)
        or _of_tournament(line, before, names)
        or _of_absences(line, before, names)
        or _of_entries(line, names)
        or _of_penalty(line, before, names)
        or _of_round(line, before, names)
        or _of_arranging(line, before, names)
        or _of_table(line, before, names)
    )
    if text is None:
        raise NoWords(line.type)
    return text


def _of_tournament(line: lines.Line, before: State, names: Names) -> str | None:
    match line:
        case lines.SettingsChanged():
            changed = ", ".join(names.settings.get(name, name.replace("_", " ")) for name in line.changed)
            return " ".join(
                [_("The settings were changed: {changed}.").format(changed=changed), *_restaged(line, before)]
            )
        case lines.TournamentStarted():
            return _(_STARTED[before.settings["seeding"]])
        case lines.StageOpened():
            count = sum(map(len, line.groups))
            entries = ngettext("{count} entry", "{count} entries", count).format(
                count=translation.number(count)
            )
            if len(line.groups) > 1:
                return _("Stage {stage} opened, with {entries} in {count} groups.").format(
                    stage=line.stage, entries=entries, count=len(line.groups)
                )
            return _("Stage {stage} opened, with {entries}.").format(stage=line.stage, entries=entries)
    return None


def _restaged(line: lines.SettingsChanged, before: State) -> Iterator[str]:
    if before.status == "open":
        return
    for stage, (was, now) in enumerate(zip_longest(before.stages, line.stages), start=1):
        if was is None or now is None:
            yield (
                _("Stage {stage} was removed.").format(stage=stage)
                if was
                else _("Stage {stage} was added.").format(stage=stage)
            )
            continue
        if (count := now["rounds"]) not in (None, was["rounds"]):
            words = ngettext(
                "Stage {stage} now has {count} round.", "Stage {stage} now has {count} rounds.", count
            )
            yield words.format(stage=stage, count=count)
        if now["advance"] not in (None, was["advance"]):
            yield _("The best {advance} now go on from stage {stage}.").format(
                advance=now["advance"], stage=stage
            )


def _of_entries(line: lines.Line, names: Names) -> str | None:
    match line:
        case lines.EntriesAdded():
            entrants = _listed([_entrant(one, names) for one in line.entries[:MOST_NAMED]], len(line.entries))
            return ngettext("{names} entered.", "{names} entered.", len(line.entries)).format(names=entrants)
        case lines.EntryAdmitted():
            return _("{name} was given a place.").format(name=names.entries[line.entry])
        case lines.EntryCheckedIn(present=True):
            return _("{name} checked in.").format(name=names.entries[line.entry])
        case lines.EntryCheckedIn():
            return _("{name} was marked absent.").format(name=names.entries[line.entry])
        case lines.SeedSet(seed=None):
            return _("The typed seed of {name} was taken away.").format(name=names.entries[line.entry])
        case lines.SeedSet():
            return _("{name} was given seed {seed}.").format(name=names.entries[line.entry], seed=line.seed)
        case lines.EntryWithdrawn():
            return _("{name} was withdrawn.").format(name=names.entries[line.entry])
        case lines.EntryDisqualified():
            return _("{name} was disqualified.").format(name=names.entries[line.entry])
        case lines.EntryReinstated(status="withdrawn"):
            return _("The disqualification of {name} was taken back, and it counts as withdrawn.").format(
                name=names.entries[line.entry]
            )
        case lines.EntryReinstated():
            return _("The disqualification of {name} was taken back.").format(name=names.entries[line.entry])
        case lines.PlayerSubstituted():
            joining, leaving = names.accounts[line.joining], names.accounts[line.leaving]
            return _("{joining} came in for {leaving}, in the entry {name}.").format(
                joining=joining, leaving=leaving, name=names.entries[line.entry]
            )
        case lines.EntriesJoinedLate():
            words = ngettext(
                "{names} joined after the start.", "{names} joined after the start.", len(line.entries)
            )
            return words.format(names=_entries(line.entries, names))
    return None


def _of_absences(line: lines.Line, before: State, names: Names) -> str | None:
    """And of keeping apart."""
    match line:
        case lines.AwaySet():
            return _away(line, names.entries[line.entry], staged=len(before.stages) > 1)
        case lines.NoShowsWarned(no_shows=0):
            return _("The warning of {name} for no-shows was lifted.").format(name=names.entries[line.entry])
        case lines.NoShowsWarned():
            return ngettext(
                "{name} has {count} no-show, and was warned that one more withdraws them.",
                "{name} has {count} no-shows, and was warned that one more withdraws them.",
                line.no_shows,
            ).format(name=names.entries[line.entry], count=line.no_shows)
        case lines.EntryWithdrawn() if line.no_shows:
            return _("{name} was withdrawn by the rule, after {no_shows} no-shows.").format(
                name=names.entries[line.entry], no_shows=line.no_shows
            )
        case lines.ClubSet() if line.club:
            return _("The club of {name} was set.").format(name=names.entries[line.entry])
        case lines.ClubSet():
            return _("The club of {name} was taken away.").format(name=names.entries[line.entry])
        case lines.ApartSet(apart=True):
            return _("{names} are to be kept apart.").format(names=_entries(line.entries, names))
        case lines.ApartSet():
            return _("{names} are no longer kept apart.").format(names=_entries(line.entries, names))
    return None


def _away(line: lines.AwaySet, name: str, *, staged: bool) -> str:
    if not (count := len(line.rounds)):
        words = (
            _("{name} is no longer away from any round of stage {stage}.")
            if staged
            else _("{name} is no longer away from any round.")
        )
    elif staged:
        words = ngettext(
            "{name} is away from round {numbers} of stage {stage}.",
            "{name} is away from rounds {numbers} of stage {stage}.",
            count,
        )
    else:
        words = ngettext(
            "{name} is away from round {numbers}.", "{name} is away from rounds {numbers}.", count
        )
    return words.format(name=name, numbers=translation.listed(line.rounds), stage=line.stage)


def _entrant(entrant: lines.Entrant, names: Names) -> str:
    notes = [_("seed {seed}").format(seed=entrant.seed)] if entrant.seed is not None else []
    notes += [_("on the waiting list")] if entrant.status == "waiting" else []
    return names.entries[entrant.id] + (f" ({', '.join(notes)})" if notes else "")


def _of_penalty(line: lines.Line, before: State, names: Names) -> str | None:
    match line:
        case lines.PenaltyGiven():
            return _("{name} was given a penalty of {points}.").format(
                name=names.entries[line.entry], points=_points(line.points)
            )
        case lines.PenaltyLifted():
            penalty = before.penalties[line.id]
            return _("The penalty of {points} on {name} was lifted.").format(
                points=_points(penalty.points), name=names.entries[penalty.entry]
            )
    return None


def _of_round(line: lines.Line, before: State, names: Names) -> str | None:
    match line:
        case lines.RoundSeated(swapped=tuple(swapped)):
            return _("{names} changed seats in {round}.").format(
                names=_entries(swapped, names), round=_round(line, before)
            )
        case lines.RoundSeated(tables=()):
            return _("No more tables were needed in {round}.").format(round=_round(line, before))
        case lines.RoundSeated():
            return _seated(line, _round(line, before), names)
        case lines.TablesRemoved(tables=()):
            return _("The seating of {round} was to be worked out again.").format(round=_round(line, before))
        case lines.TablesRemoved():
            return _removed(line).format(
                round=_round(line, before), count=translation.number(len(line.tables))
            )
        case lines.Rescheduled():
            what = _round(line, before) if line.number is None else _table(line, before)
            told = [
                _("{what} was set to start on {time}").format(what=what, time=names.time(line.starts_at))
                if line.starts_at
                else _("{what} was set to start at once").format(what=what)
            ]
            told += [_("at every table")] if line.all_tables else []
            told += [_(_TIME_CAUSES[line.cause])] if line.cause else []
            return _opening(", ".join(told) + ".")
    return None


def _seated(line: lines.RoundSeated, round_: str, names: Names) -> str:
    how = _("with changes made by hand") if line.by_hand else _("as the rules seat it")
    if line.swaps:
        pairs = [
            _("{first} with {second}").format(first=names.entries[first], second=names.entries[second])
            for first, second in line.swaps[:MOST_NAMED]
        ]
        how = _("as the rules seat it but for swapping {pairs}").format(pairs=_listed(pairs, len(line.swaps)))
    tables = _tables(len(line.tables))
    if line.partial:
        return _("In {round}, {tables} could be seated, {how}. More are to come.").format(
            round=round_, tables=tables, how=how
        )
    excused = [_("Excused: {names}.").format(names=_entries(line.excused, names))] if line.excused else []
    return " ".join(
        [
            _opening(
                _("{round} was seated at {tables}, {how}.").format(round=round_, tables=tables, how=how)
            ),
            *excused,
        ]
    )


def _removed(line: lines.TablesRemoved) -> str:
    count = len(line.tables)
    match line.cause:
        case "reseat":
            return ngettext(
                "In {round}, {count} table was taken away to seat the round again.",
                "In {round}, {count} tables were taken away to seat the round again.",
                count,
            )
        case "correction":
            return ngettext(
                "In {round}, {count} table was taken away after a correction.",
                "In {round}, {count} tables were taken away after a correction.",
                count,
            )
        case "dropped":
            return ngettext(
                "In {round}, {count} table was taken away as the round was dropped.",
                "In {round}, {count} tables were taken away as the round was dropped.",
                count,
            )
        case "end":
            return ngettext(
                "In {round}, {count} table was taken away as the tournament ended.",
                "In {round}, {count} tables were taken away as the tournament ended.",
                count,
            )


def _of_arranging(line: lines.Line, before: State, names: Names) -> str | None:
    if isinstance(line, lines.DeadlineSet):
        return _(_DEADLINES[line.cause]).format(
            tables=_tables(len(line.tables)), round=_round(line, before), time=names.time(line.due_at)
        )
    if not isinstance(line, lines.Arranging):
        return None
    table = _table(line, before)
    match line:
        case lines.TimeProposed(at_once=True):
            return _("{name} proposed to play {table} at once.").format(
                name=names.entries[line.entry], table=table
            )
        case lines.TimeProposed():
            return _("{name} proposed to play {table} on {time}.").format(
                name=names.entries[line.entry], table=table, time=names.time(line.starts_at)
            )
        case lines.TimeAnswered(accepted=True):
            return _("{name} said yes to {time} for {table}.").format(
                name=names.entries[line.entry], time=names.time(line.starts_at), table=table
            )
        case lines.TimeAnswered():
            return _("{name} said no to {time} for {table}.").format(
                name=names.entries[line.entry], time=names.time(line.starts_at), table=table
            )
        case lines.TimeAgreed():
            return _("Every side agreed to play {table} on {time}.").format(
                table=table, time=names.time(line.starts_at)
            )
        case lines.TimeLapsed():
            return _(_LAPSED[line.cause]).format(table=table)
    if line.rule == "play":
        return _opening(_("{table} had no time by its deadline, so it opened then.").format(table=table))
    if not line.spared:
        return _opening(
            _("{table} had no result by its deadline. The rule spared nobody.").format(table=table)
        )
    return _opening(
        _("{table} had no result by its deadline. The rule spared {names}.").format(
            table=table, names=_entries(line.spared, names)
        )
    )


def _of_table(line: lines.Line, before: State, names: Names) -> str | None:
    if not isinstance(line, lines.AtTable):
        return None
    table = _table(line, before)
    match line:
        case lines.TableKept():
            seated = _entries(before.tables[line.where].entries, names)
            return _opening(
                _(
                    "{table} was let stand with {seated}, although a correction changed who should sit "
                    "there. Whatever is won there counts."
                ).format(table=table, seated=seated)
            )
        case lines.SidesDropped(away=True):
            return _("{names}, who is away, was taken from {table}.").format(
                names=_entries(line.entries, names), table=table
            )
        case lines.SidesDropped():
            return _opening(
                _("{table} opened without {names}, who had left.").format(
                    table=table, names=_entries(line.entries, names)
                )
            )
        case lines.AbsenceExcused(excused=True):
            return _("{name} was excused from {table}.").format(name=names.entries[line.entry], table=table)
        case lines.AbsenceExcused():
            return _("{name} was no longer excused from {table}.").format(
                name=names.entries[line.entry], table=table
            )
        case lines.TableFinished():
            return _result(line, before, names)
        case lines.TableReported():
            outcomes = reported.outcomes(before.tables[line.where].entries, line.games)
            scores = ", ".join(
                _("{name} absent").format(name=names.entries[one.entry])
                if one.absent
                else f"{names.entries[one.entry]} {one.score}"
                for one in sorted(outcomes, key=lambda one: one.place)
            )
            return _("{name} reported the scores of {table}: {scores}.").format(
                name=names.entries[line.entry], table=table, scores=scores
            )
        case lines.ReportConfirmed():
            return _("{name} confirmed the report of {table}.").format(
                name=names.entries[line.entry], table=table
            )
        case lines.ReportContested():
            return _("{name} contested the report of {table}.").format(
                name=names.entries[line.entry], table=table
            )
        case lines.ReportWithdrawn():
            return _("{name} took back the report of {table}.").format(
                name=names.entries[line.entry], table=table
            )
        case lines.TableReopened():
            return _opening(_("{table} was reopened, and its result no longer counts.").format(table=table))
        case lines.GameRuled():
            return _(RULINGS[line.kind]).format(table=table)
    return None


def _result(line: lines.TableFinished, before: State, names: Names) -> str:
    was, table = before.tables[line.where], _table(line, before)
    if line.source == "bye":
        return _("{names} had a bye in {round}.").format(
            names=_entries(was.entries, names), round=_round(line, before)
        )
    finishes = sorted(zip(was.entries, line.outcomes, strict=True), key=lambda pair: pair[1].place)
    places = ", ".join(_finish(names.entries[entry], finish, line.source) for entry, finish in finishes)
    if was.outcomes == line.outcomes:
        return _("The result of {table} stayed as it was: {places}.").format(table=table, places=places)
    if was.outcomes is not None:
        return _("The result of {table} was changed to: {places}.").format(table=table, places=places)
    how_played = _opening(_(_SOURCES[line.source]).format(table=table))
    if not line.report:
        return f"{how_played}: {places}."
    if line.unconfirmed:
        return _("{how_played}, and ended as reported, since nobody answered in time: {places}.").format(
            how_played=how_played, places=places
        )
    return _("{how_played}, and ended as its players agreed: {places}.").format(
        how_played=how_played, places=places
    )


def _finish(name: str, finish: lines.Finish, source: lines.Source) -> str:
    if finish.absent:
        return _("{name} absent").format(name=name)
    place = translation.ordinal(finish.place)
    return (
        _("{name} {place} with {score}").format(name=name, place=place, score=finish.score)
        if source == "played" or finish.score
        else f"{name} {place}"
    )


def _round(
    line: lines.RoundSeated | lines.TablesRemoved | lines.Rescheduled | lines.DeadlineSet | lines.AtTable,
    at: State,
) -> str:
    if len(at.stages) > 1:
        return _("round {round} of stage {stage}").format(round=line.round, stage=line.stage)
    return _("round {number}").format(number=line.round)


def _table(line: lines.AtTable | lines.Rescheduled, at: State) -> str:
    if at.stages[line.stage - 1]["groups"] > 1:
        return _("table {number} in group {group} of {round}").format(
            number=line.number, group=line.group, round=_round(line, at)
        )
    return _("table {number} of {round}").format(number=line.number, round=_round(line, at))


def _opening(sentence: str) -> str:
    """For one that may begin with a table or a round."""
    return sentence[:1].upper() + sentence[1:]


def _tables(count: int) -> str:
    return ngettext("{count} table", "{count} tables", count).format(count=translation.number(count))


def _entries(ids: Sequence[EntryId], names: Names) -> str:
    return _listed([names.entries[id_] for id_ in ids[:MOST_NAMED]], len(ids))


def _listed(named: list[str], total: int) -> str:
    if count := total - len(named):
        named = [
            *named,
            ngettext("{count} other", "{count} others", count).format(count=translation.number(count)),
        ]
    return translation.listed(named)


def _points(points: str) -> str:
    amount = Decimal(points).normalize()
    figure = translation.number(float(amount), len(f"{amount:f}".partition(".")[2]))
    # gettext counts only whole things. A fraction takes the plural.
    return ngettext("{count} point", "{count} points", int(amount) if amount == int(amount) else 2).format(
        count=figure
    )
