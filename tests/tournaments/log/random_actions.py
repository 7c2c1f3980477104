"""An organiser, a referee and players who do whatever the services allow, at random."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from tests.games.playing import ready
from tests.tournaments.events import account, resign_in_turn
from tongist.core.problems import Problem
from tournaments.models import Penalty, Round, TableGame, Tournament
from tournaments.services.disputes import rulings
from tournaments.services.entries import departures, entries, penalties
from tournaments.services.lifecycle import recovery, running, setup
from tournaments.services.play import rounds, tables


class RandomActions:
    """Each action is a method. One that has nothing to act on raises `IndexError`."""

    BEFORE = ("enter", "withdraw", "admit", "seed", "check_in", "change_settings", "substitute")
    DURING = (
        *("enter", "withdraw", "admit", "disqualify", "substitute", "penalise", "lift", "change_settings"),
        *("swap", "swap", "seat_again", "postpone", "excuse", "unexcuse", "pause", "deal", "restore"),
        *("type_result", "type_result", "type_result", "rule", "rule", "rule"),
    )

    def __init__(self, cup, chance):
        self.cup, self.chance, self.actor, self.newcomers = cup, chance, cup.organiser, 0

    @property
    def tournament(self):
        return Tournament.objects.get(id=self.cup.id)

    def attempt(self, name):
        """Whether the services took it."""
        try:
            getattr(self, name)()
        except (Problem, IndexError) as refusal:
            if getattr(refusal, "status", 0) >= 500:
                raise
            return False
        self.cup.run_tasks()
        return True

    def move_on(self):
        """One step towards the end."""
        tournament = self.tournament
        if tournament.status == "paused":
            running.resume(self.actor, tournament)
        elif games := self._open_games():
            resign_in_turn(self.chance.choice(games), lambda name: self.chance.random())
        elif playing := list(tournament.tables.filter(status="playing")):
            self.type_result(self.chance.choice(playing))
        elif postponed := tournament.tables.filter(status="seated", starts_at__gt=timezone.now()).first():
            tables.reschedule(self.actor, postponed, None)
        elif draft := self._rounds().filter(published=False).first():
            rounds.publish(self.actor, draft)
        self.cup.run_tasks()

    def enter(self):
        partner = self._newcomer() if self.tournament.teams else None
        entries.enter(self.actor, self.tournament, [entries.Newcomer(self._newcomer(), partner)], "Came by")

    def withdraw(self):
        departures.withdraw(self.actor, self._entry(), "Went home")

    def admit(self):
        entries.admit(self.actor, self.chance.choice(list(self.tournament.entries.exclude(status="entered"))))

    def seed(self):
        entries.change_entry(self.actor, self._entry(), seed=self.chance.randint(1, 3))

    def check_in(self):
        entries.check_in(self.actor, self._entry())

    def change_settings(self):
        changes = [{"capacity": 7}, {"draft_rounds": not self.tournament.draft_rounds}, {"name": "Secret"}]
        setup.change_tournament(self.actor, self.tournament, **self.chance.choice(changes))

    def disqualify(self):
        departures.disqualify(self.actor, self._entry(), "Marked the cards")

    def substitute(self):
        entry = self._entry()
        departures.substitute(self.actor, entry, self._newcomer(), entry.player)

    def penalise(self):
        penalties.penalise(self.actor, self._entry(), Decimal(self.chance.choice(["0.5", "4"])), "Talked")

    def lift(self):
        penalties.revoke(self.actor, self.chance.choice(list(Penalty.objects.filter(revoked_at=None))))

    def swap(self):
        seated = list(self.tournament.entries.filter(sides__table__status="seated"))
        rounds.swap(self.actor, self._rounds().last(), self.chance.choice(seated), self.chance.choice(seated))

    def seat_again(self):
        rounds.seat_again(self.actor, self._rounds().last())

    def postpone(self):
        for table in self.tournament.tables.filter(status__in=["seated", "playing"])[:2]:
            tables.reschedule(self.actor, table, timezone.now() + timedelta(days=1))

    def excuse(self):
        table = self._table()
        tables.excuse(self.actor, table, self.chance.choice(table.sides.all()).entry, "Was ill")

    def unexcuse(self):
        table = self._table(sides__excused=True)
        tables.unexcuse(self.actor, table, table.sides.filter(excused=True)[0].entry)

    def pause(self):
        running.pause(self.actor, self.tournament)

    def restore(self):
        recovery.recover()

    def deal(self):
        game = self.chance.choice(self._open_games())
        ready(game, *(seat.player for seat in game.seats.filter(ready=False, forfeit="")))

    def type_result(self, table=None):
        table = table or self._table()
        sides = self.chance.sample(list(table.sides.all()), table.sides.count())
        came = len(sides) - (self.chance.random() < 0.3)
        results = [
            tables.TypedResult(side.entry, at + 1 if at < came else None) for at, side in enumerate(sides)
        ]
        tables.type_result(self.actor, table, results, "over_the_board", "On paper", self._later())

    def rule(self):
        game = self.chance.choice(list(TableGame.objects.filter(void=False))).game
        seats = game.seats.count()
        kind, terms = self.chance.choice(
            [
                *[("set_places", {"places": self.chance.sample(range(1, seats + 1), seats)})] * 3,
                ("forfeit", {"seat": self.chance.randrange(seats)}),
                ("reinstate", {"seat": self.chance.randrange(seats)}),
                ("adjust_score", {"seat": 0, "points": 5}),
                ("replay", {}),
            ]
        )
        rulings.rule(self.actor, game, rulings.Proposal(kind, "Saw it", terms, None, self._later()))

    def close(self):
        running.pause(self.actor, self.tournament)
        running.close(self.actor, self.tournament)

    def cancel(self):
        running.cancel(self.actor, self.tournament, "No heating")

    def _later(self):
        return self.chance.choice(["stand", "replay"])

    def _entry(self):
        return self.chance.choice(list(self.tournament.entries.order_by("number")))

    def _table(self, **filters):
        return self.chance.choice(list(self.tournament.tables.exclude(status="void").filter(**filters)))

    def _rounds(self):
        return Round.objects.filter(stage__tournament=self.cup.id)

    def _open_games(self):
        return [link.game for link in TableGame.objects.filter(game__ended_at=None).order_by("table", "id")]

    def _newcomer(self):
        self.newcomers += 1
        return account(f"n{self.newcomers:02}")
