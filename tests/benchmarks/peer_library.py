"""A game in the `eventsourcing` library. It applies no rules and keeps next to no state."""

from urllib.parse import urlsplit

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Table(Aggregate):
    def __init__(self):
        self.last = None

    @event("Played")
    def play(self, seat, card):
        self.last = (seat, card)


def application(database_url, *, cached):
    address = urlsplit(database_url)
    settings = {
        "PERSISTENCE_MODULE": "eventsourcing.postgres",
        "POSTGRES_DBNAME": address.path[1:],
        "POSTGRES_HOST": address.hostname,
        "POSTGRES_PORT": str(address.port),
        "POSTGRES_USER": address.username,
        "POSTGRES_PASSWORD": "unused",
    }
    if cached:
        settings["AGGREGATE_CACHE_MAXSIZE"] = "4096"
    return Application(env=settings)


def new_table(app, moves=0):
    table = Table()
    for number in range(moves):
        table.play(number % 4, "10D")
    app.save(table)
    return table.id


def play(app, table_id):
    table = app.repository.get(table_id)
    table.play(1, "10D")
    app.save(table)
