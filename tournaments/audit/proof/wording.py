"""A proof's overrides, in words and with names."""

from games.audit.statement import StatedOverride, short
from games.translation import gettext as _
from games.translation import gettext_noop
from tournaments.audit.kinds import ruling_in_words
from tournaments.audit.overrides import Override
from tournaments.audit.proof.checking import CheckedProof
from tournaments.log import lines

MOST_NAMED = 5
_DID = {
    "adopted": gettext_noop("{who} gave the state of a tournament that is older than its log"),
    "seeded_by_hand": gettext_noop("{who} set seeds by hand"),
    "seeded_by_rating": gettext_noop("{who} started it with seeds by rating, which no log shows"),
    "stages_changed": gettext_noop("{who} changed the rounds, the cut or the stages to come after the start"),
    "late_entry": gettext_noop("{who} let entries in after the start"),
    "away": gettext_noop("{who} said for an entry which rounds it is away from"),
    "kept_apart": gettext_noop("{who} changed who is kept apart, after the start"),
    "withdrawal": gettext_noop("{who} withdrew an entry"),
    "readmission": gettext_noop("{who} admitted an entry after the start"),
    "disqualification": gettext_noop("{who} disqualified an entry"),
    "reinstatement": gettext_noop("{who} took back a disqualification"),
    "own_case": gettext_noop("{who} acted in their own case"),
    "substitution": gettext_noop("{who} made a substitution"),
    "seated_by_hand": gettext_noop("{who} changed a seating by hand"),
    "seated_early": gettext_noop("{who} published a round before those before it had finished"),
    "round_skipped": gettext_noop("{who} passed over a round that was due"),
    "cut_by_hand": gettext_noop("{who} opened a stage without an entry that the standings put in it"),
    "table_kept": gettext_noop("{who} let a table stand despite a correction"),
    "excuse": gettext_noop("{who} gave or took back an excuse for an absence"),
    "typed_result": gettext_noop("{who} typed in a result"),
    "reported_result": gettext_noop("{who} confirmed a result, which rests on the players' word"),
    "unconfirmed_result": gettext_noop(
        "{who} let an unanswered report stand, which rests on one side's word"
    ),
    "settlement_overruled": gettext_noop("{who} let a table be played that was settled at its deadline"),
    "results_voided": gettext_noop("{who} took away tables that had begun"),
    "game_set_aside": gettext_noop("{who} set aside or called off a game, with no ruling on that game"),
    "ruling": gettext_noop("{who} ruled on a game"),
    "penalty": gettext_noop("{who} gave a penalty"),
    "penalty_lifted": gettext_noop("{who} lifted a penalty"),
    "closed_early": gettext_noop("{who} closed the tournament early"),
    "cancelled": gettext_noop("{who} cancelled the tournament"),
    "restored": gettext_noop("{who} was restored from a backup, and later lines may be lost"),
}


def stated(override: Override, checked: CheckedProof) -> StatedOverride:
    line = checked.log[override.seq - 1].line
    who = account_name(checked, override.by) if override.by else _("the server")
    did = _(_DID[override.kind]).format(who=who) if override.kind in _DID else f"{who}: {override.kind}"
    details = "; ".join(filter(None, (_place(line, checked), _subject(line, checked))))
    return StatedOverride(*override, f"{did} ({details})" if details else did)


def account_name(checked: CheckedProof, account: str) -> str:
    return checked.proof.names.accounts.get(account) or _("account {id}").format(id=short(account))


def entry_name(checked: CheckedProof, entry: str) -> str:
    return checked.proof.names.entries.get(entry) or _("entry {id}").format(id=short(entry))


def place_name(checked: CheckedProof, stage: int, round_: int, group: int = 0, number: int = 0) -> str:
    parts = [
        _("stage {number}").format(number=stage) if len(checked.state.stages) > 1 else "",
        _("round {number}").format(number=round_),
        _("group {number}").format(number=group)
        if group and len(checked.state.groups.get(stage, ())) > 1
        else "",
        _("table {number}").format(number=number) if number else "",
    ]
    return ", ".join(filter(None, parts))


def _place(line: lines.Line, checked: CheckedProof) -> str:
    match line:
        case lines.AtTable():
            return place_name(checked, *line.where)
        case lines.RoundSeated() | lines.TablesRemoved():
            return place_name(checked, line.stage, line.round)
    return ""


def _subject(line: lines.Line, checked: CheckedProof) -> str:
    def named(*entries: str) -> str:
        names = ", ".join(entry_name(checked, entry) for entry in entries[:MOST_NAMED])
        count = len(entries) - MOST_NAMED
        return _("{names} and {count} more").format(names=names, count=count) if count > 0 else names

    def swapped(first: str, second: str) -> str:
        return _("swapped {first} and {second}").format(first=named(first), second=named(second))

    match line:
        case lines.PlayerSubstituted():
            joining, leaving = account_name(checked, line.joining), account_name(checked, line.leaving)
            return _("{joining} for {leaving}").format(joining=joining, leaving=leaving)
        case lines.PenaltyGiven():
            return _("{points} off {entry}").format(points=f"{float(line.points):g}", entry=named(line.entry))
        case lines.PenaltyLifted():
            return named(checked.state.penalties[line.id].entry)
        case lines.GameRuled():
            return ruling_in_words(line.kind)
        case lines.RoundSeated(swapped=(first, second)):
            return swapped(first, second)
        case lines.RoundSeated() if line.swaps:
            return "; ".join(swapped(first, second) for first, second in line.swaps)
        case lines.EntriesAdded():
            return named(*(entrant.id for entrant in line.entries if entrant.seed is not None))
        case lines.EntriesJoinedLate() | lines.ApartSet():
            return named(*line.entries)
        case lines.SeedSet() | lines.EntryWithdrawn() | lines.EntryAdmitted() | lines.EntryDisqualified():
            return named(line.entry)
        case lines.AbsenceExcused() | lines.EntryReinstated() | lines.AwaySet() | lines.ClubSet():
            return named(line.entry)
    return ""
