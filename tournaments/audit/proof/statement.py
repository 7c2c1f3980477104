"""Says what a proof that holds has shown, and what it cannot show."""

from collections.abc import Iterator
from functools import partial

from games.audit.statement import CLOCK_ON_TRUST, Statement, acts_on_trust, section, when
from games.translation import gettext as _
from games.translation import ngettext
from tournaments.audit.kinds import status_in_words
from tournaments.audit.proof.checking import CheckedProof
from tournaments.audit.proof.wording import account_name, entry_name, place_name, stated
from tournaments.audit.statement import overrides_section, records_checked, standings_section
from tournaments.formats.kept import in_words, kept_places
from tournaments.log import lines


def statement(checked: CheckedProof) -> Statement:
    proof, last = checked.proof, checked.log[-1]
    overrides = [stated(override, checked) for override in checked.overrides]
    seatings = [logged.line for logged in checked.log if isinstance(logged.line, lines.RoundSeated)]
    worked_out = sum(not one.by_hand or bool(one.swaps) for one in seatings)
    started = any(isinstance(logged.line, lines.TournamentStarted) for logged in checked.log)
    status = status_in_words(checked.state.status)
    state = [
        _("The tournament is {status}, as of line {seq} ({when}).").format(
            status=status, seq=last.seq, when=when(last.at)
        )
    ]
    if proof.records_of is not None:
        state.append(_("It has the games of {entry}.").format(entry=entry_name(checked, proof.records_of)))
    if started:
        seated = ngettext(
            "the draw and {count} seating of {total}, worked out again",
            "the draw and {count} seatings of {total}, worked out again",
            worked_out,
        )
    else:
        seated = ngettext(
            "{count} seating of {total}, worked out again",
            "{count} seatings of {total}, worked out again",
            worked_out,
        )
    told = [
        " ".join(state),
        _("Later lines may exist: fetch the proof again to find out."),
        *standings_section(proof.standings, partial(entry_name, checked)),
        *(section(_("Places that the results do not give"), kept) if (kept := list(_kept(checked))) else []),
        *overrides_section(overrides),
        *section(
            _("Checked"),
            [
                ngettext(
                    "the chain of {count} line, each against the rules",
                    "the chain of {count} lines, each against the rules",
                    last.seq,
                ).format(count=last.seq),
                seated.format(count=worked_out, total=len(seatings)),
                records_checked(checked.games.values()),
                _("each of those games against the log: its players, its rulings and its table's result"),
                _("the standings of all {count}, worked out again").format(count=len(proof.standings)),
            ],
        ),
    ]
    return Statement(
        _("The proof of {tournament}").format(tournament=proof.tournament.name),
        told,
        list(_on_trust(checked)),
        overrides,
    )


def _kept(checked: CheckedProof) -> Iterator[str]:
    tables = checked.state.tables
    if places := [where for where, table in tables.items() if table.kept]:
        seated = {where: table.entries for where, table in tables.items()}
        for one in kept_places(checked.state.competition(), places, seated):
            stayed, kept_out = (
                [entry_name(checked, entry) for entry in some] for some in (one.stayed, one.kept_out)
            )
            yield in_words(place_name(checked, *one.where), stayed, kept_out)


def _on_trust(checked: CheckedProof) -> Iterator[str]:
    if isinstance(checked.log[0].line, lines.TournamentAdopted):
        yield _("all that happened before the log's first line: entries, seeds, seatings and results")
    if absent := len(checked.places) - len(checked.games):
        yield ngettext(
            "{count} game of other entries, which stand as their last hashes",
            "{count} games of other entries, which stand as their last hashes",
            absent,
        ).format(count=absent)
    yield _("the names, and that everyone is shown this same log: heads are the evidence")
    yield _(CLOCK_ON_TRUST)
    for game, record in checked.games.items():
        for act in acts_on_trust(record, partial(account_name, checked)):
            if act.kind != "ruling":
                yield _("the game at {place}, event {seq}: {text}").format(
                    place=place_name(checked, *checked.places[game]), seq=act.seq, text=act.text
                )
