from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from tongist.core.db import write_transaction
from tournaments.models import Tournament


@contextmanager
def locked(tournament_id: UUID | str) -> Iterator[Tournament]:
    """The tournament, freshly read, for this transaction alone to change. Lock it before any of its games."""
    with write_transaction():
        yield Tournament.objects.select_for_update(no_key=True).get(id=tournament_id)
