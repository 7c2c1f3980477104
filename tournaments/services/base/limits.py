"""How much one account can add. What is already past a limit stays, and only the next is refused."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from games.translation import number, phrase
from tongist.core.problems import Problem
from tournaments.models.tournament import MAX_ENTRIES


class Limit(NamedTuple):
    most: int
    code: str
    refusal: str  # translated when it is raised

    def require_room(self, rows: QuerySet[Any], more: int = 1) -> None:
        if more:
            self.require_at_most(rows.count() + more)

    def require_at_most(self, count: int) -> None:
        if count > self.most:
            raise Problem(409, self.code, phrase(self.refusal, most=number(self.most)))


ENTRIES = Limit(MAX_ENTRIES, "too_many_entries", gettext_noop("A tournament takes {most} entries at most."))
OWN_ENTRIES = Limit(
    20,
    "entered_too_often",
    gettext_noop("You have entered this tournament {most} times. Ask its organiser to let you in."),
)
CHECK_INS = Limit(
    50,
    "too_many_check_ins",
    gettext_noop("You have changed your check-in {most} times. Ask a referee to do it."),
)
AWAY_CHANGES = Limit(
    50,
    "too_many_away_changes",
    gettext_noop("You have changed your rounds away {most} times. Ask the organiser to do it."),
)
APART_PAIRS = Limit(
    1000, "too_many_pairs", gettext_noop("A tournament keeps {most} named pairs apart at most. Use clubs.")
)
COMMENTS = Limit(
    50, "too_many_comments", gettext_noop("You have made {most} comments on this dispute, which is the most.")
)
REPORTS = Limit(
    20, "too_many_reports", gettext_noop("Your side has reported this table {most} times. Ask a referee.")
)
PROPOSALS = Limit(
    20,
    "too_many_proposals",
    gettext_noop("Your side has proposed {most} times for this table. Accept one, or ask a referee."),
)
ANSWERS = Limit(
    5,
    "too_many_answers",
    gettext_noop("Your side has answered this proposal {most} times, which is the most."),
)
TABLE_NOTES = Limit(
    30, "too_many_notes", gettext_noop("You have left {most} notes at this table, which is the most.")
)
RULINGS = Limit(
    200, "too_many_rulings", gettext_noop("A game takes {most} rulings at most. Type the table's result in.")
)
PENALTIES = Limit(200, "too_many_penalties", gettext_noop("An entry takes {most} penalties at most."))
ANNOUNCEMENTS = Limit(
    1000, "too_many_announcements", gettext_noop("A tournament takes {most} announcements at most.")
)
LEAGUES = Limit(
    1000, "too_many_leagues", gettext_noop("You own {most} leagues, which is the most. Use one of those.")
)
TOURNAMENTS = Limit(
    20_000,
    "too_many_tournaments",
    gettext_noop("A league takes {most} tournaments at most. Start another league."),
)
SEASONS = Limit(
    1000, "too_many_seasons", gettext_noop("A league takes {most} seasons at most. Start another league.")
)
REPEATS = Limit(
    100, "too_many_repeats", gettext_noop("A league repeats {most} things at most. Stop one first.")
)
STAFF = Limit(
    1000,
    "too_many_staff",
    gettext_noop("A league's staff is {most} people at most. Take someone off it first."),
)
MEMBERS = Limit(100_000, "too_many_members", gettext_noop("A season takes {most} members at most."))
INVITATIONS = Limit(
    100_000,
    "too_many_invitations",
    gettext_noop("A league's rosters may make {most} accounts that nobody has logged in to."),
)
