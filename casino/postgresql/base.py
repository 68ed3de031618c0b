import select
import time

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        super().init_connection_state()
        # Said once connected, because a pooler refuses settings in the start-up packet.
        with self.wrap_database_errors:
            _, read_only = self.connection.execute(
                "SELECT set_config('jit', 'off', false), current_setting('transaction_read_only')::boolean"
            ).fetchone()
        if read_only:  # it might stay so after the database can be written again
            self.close_at = time.monotonic()

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this before and after each request."""
        if self.connection is not None and not self.in_atomic_block and self._was_dropped():
            self.close()
        super().close_if_unusable_or_obsolete()

    def _was_dropped(self) -> bool:
        """PostgreSQL speaks unasked only to say goodbye, so the socket tells without a round trip."""
        if self.connection.closed:
            return True
        socket = select.poll()
        socket.register(self.connection, select.POLLIN)
        return bool(socket.poll(0))
