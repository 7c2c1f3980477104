"""Reads how far tables have got with agreeing on a time."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from games.translation import listed
from tongist.accounts.models import User
from tournaments.log import arranging
from tournaments.log.arranging import Offer
from tournaments.models import Entry, Side, Table, TableGame, TimeAnswer, TimeProposal, Tournament

EXPECTED = Q(entry__status=Entry.Status.ENTERED, excused=False)
OF_THE_HOUSE = Q(entry__player__is_house_bot=True) & (
    Q(entry__partner=None) | Q(entry__partner__is_house_bot=True)
)
UNBEGUN = Q(~Exists(TableGame.objects.filter(table=OuterRef("pk"), void=False)), status=Table.Status.SEATED)


def in_full(tables: QuerySet[Table]) -> QuerySet[Table]:
    """As the functions below need them."""
    sides = Side.objects.select_related("entry__player", "entry__partner")
    return (
        tables.select_related("tournament__league", "round__stage")
        .defer("round__stage__field")
        .prefetch_related(Prefetch("sides", sides), "proposals__answers")
    )


def expected(table: Table) -> list[Entry]:
    sides = table.sides.all()
    return [side.entry for side in sides if side.entry.status == Entry.Status.ENTERED and not side.excused]


def accounts_of(entry: Entry) -> list[User]:
    return [account for account in (entry.player, entry.partner) if account]


def is_house(entry: Entry) -> bool:
    """In a team with a person, the person answers."""
    return all(account.is_house_bot for account in accounts_of(entry))


def house_at(table: Table) -> tuple[str, ...]:
    return tuple(str(entry.id) for entry in expected(table) if is_house(entry))


def people_at(table: Table) -> list[Entry]:
    """The sides whose answers are waited for."""
    return [entry for entry in expected(table) if not is_house(entry)]


def entry_of(account: User, table: Table) -> Entry | None:
    return next((side.entry for side in table.sides.all() if account.id in side.entry.account_ids), None)


def offer_of(proposal: TimeProposal) -> Offer:
    answers = {str(answer.entry_id): answer.accepted for answer in proposal.answers.all()}
    return Offer(
        str(proposal.entry_id),
        proposal.starts_at,
        proposal.at_once,
        proposal.made_at,
        proposal.status,  # type: ignore[arg-type]
        answers,
    )


def offers_at(table: Table) -> list[Offer]:
    return list(map(offer_of, table.proposals.all()))


def days_of(tournament: Tournament) -> int:
    assert tournament.days_between_rounds
    return tournament.days_between_rounds


def notice_of(tournament: Tournament) -> timedelta:
    return arranging.notice(days_of(tournament))


def spared_at(table: Table) -> tuple[str, ...]:
    """Whom a walkover at the deadline would spare, as things stand."""
    assert table.due_at
    entries, days = [str(entry.id) for entry in expected(table)], days_of(table.tournament)
    return arranging.spared(
        entries, house_at(table), offers_at(table), table.due_at, days, table.round.stage.format
    )


def lacking_a_side() -> Exists:
    """Of a proposal: somebody who is waited for has not accepted it."""
    accepted = TimeAnswer.objects.filter(
        proposal=OuterRef(OuterRef("pk")), entry=OuterRef("entry"), accepted=True
    )
    return Exists(Side.objects.filter(EXPECTED, ~OF_THE_HOUSE, ~Exists(accepted), table=OuterRef("table")))


def has_people_to_agree() -> Q:
    """Of a table: somebody is expected there, and so is another side."""
    others = Side.objects.filter(EXPECTED, table=OuterRef("table")).exclude(id=OuterRef("id"))
    return Q(Exists(Side.objects.filter(EXPECTED, ~OF_THE_HOUSE, Exists(others), table=OuterRef("pk"))))


def names_of(entries: Iterable[Entry]) -> str:
    return listed(entry.name for entry in entries) or _("nobody")
