"""Replacing pooled PostgreSQL connections that would fail, as they are taken from the pool."""

import math
import time

from sqlalchemy import event, exc
from sqlalchemy.engine import AdaptedConnection, ExceptionContext
from sqlalchemy.ext.asyncio import AsyncEngine
from sqlalchemy.pool import ConnectionPoolEntry

MAX_IDLE_S = 60
"""Firewalls and load balancers forget an idle connection without closing it."""
RECONNECT_EVERY_S = 1
"""While the database stays read-only."""
_READ_ONLY = "25006"


def replace_stale_connections(*engines: AsyncEngine) -> None:
    """Pass all the pools of one database: a failover that one of them meets concerns the others."""
    check = _Check()
    for engine in engines:
        event.listen(engine.sync_engine, "connect", check.on_connect)
        event.listen(engine.sync_engine, "checkin", check.on_checkin)
        event.listen(engine.sync_engine, "checkout", check.on_checkout)
        event.listen(engine.sync_engine, "handle_error", check.on_error)


class _Check:
    def __init__(self) -> None:
        self._refused_write_at = self._found_primary_at = -math.inf

    def on_connect(self, conn: AdaptedConnection, entry: ConnectionPoolEntry) -> None:
        mode = conn.run_async(lambda driver: driver.fetchval("SHOW transaction_read_only"))
        entry.info.update(opened_at=time.monotonic(), used_at=None, is_read_only=mode == "on")
        if mode == "off":
            self._found_primary_at = entry.info["opened_at"]

    def on_checkin(self, _: object, entry: ConnectionPoolEntry) -> None:
        entry.info["used_at"] = time.monotonic()

    def on_checkout(self, conn: AdaptedConnection, entry: ConnectionPoolEntry, _: object) -> None:
        used_at = entry.info["used_at"]
        if used_at is None:  # Refusing a new one too would be an error, not another try.
            return
        is_forgotten = time.monotonic() - used_at > MAX_IDLE_S
        if is_forgotten or conn.driver_connection.is_closed() or self._should_move(entry):
            raise exc.DisconnectionError

    def on_error(self, context: ExceptionContext) -> None:
        if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
            self._refused_write_at = time.monotonic()

    def _should_move(self, entry: ConnectionPoolEntry) -> bool:
        """Whether it is on a read-only node, and a new one might reach the primary."""
        opened_at: float = entry.info["opened_at"]
        if not entry.info["is_read_only"] and opened_at > self._refused_write_at:
            return False
        is_due = time.monotonic() - opened_at >= RECONNECT_EVERY_S
        return is_due or opened_at < self._found_primary_at
