"""Django's PostgreSQL backend, with `iterator()` made safe behind a pooler."""

from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper
from psycopg.pq import TransactionStatus

from tongist.core.db.pooling import is_pooled


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> CursorWrapper:
        """A server-side cursor stays in its session, which is ours only until the transaction ends."""
        if is_pooled(self) and not self._is_in_transaction():
            return self.cursor()
        return super().chunked_cursor()

    def _is_in_transaction(self) -> bool:
        # `atomic` sends its BEGIN with the first query, and `read_snapshot` sends one unknown to Django.
        return self.in_atomic_block or self.connection.info.transaction_status != TransactionStatus.IDLE
