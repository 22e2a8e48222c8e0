"""Hashing passwords with Argon2id, off the event loop and only a few at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import argon2
from argon2.exceptions import VerifyMismatchError

from rushdeck.features.accounts.model import password_bytes
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

MAX_CONCURRENT = 2
MAX_WAITING = 64
MAX_WAIT_S = 10

# One lane and modest memory, so that a burst of sign-ins leaves the cores to running games.
_ARGON2 = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class PasswordHasher:
    def __init__(self) -> None:
        self._queue = FairQueue(
            slots=MAX_CONCURRENT,
            slots_per_client=MAX_CONCURRENT,
            max_waiting=MAX_WAITING,
            timeout_s=MAX_WAIT_S,
            refusal=_too_busy,
        )

    async def hash(self, password: str, address: str = "") -> str:
        return await self._run(address, lambda: _ARGON2.hash(password_bytes(password)))

    async def matches(self, stored: str | None, password: str, address: str = "") -> bool:
        """Takes as long with no stored hash, so timing does not show that an account exists."""
        if stored is None:
            await self.hash(password, address)
            return False
        try:
            return await self._run(
                address, lambda: _ARGON2.verify(stored, password_bytes(password))
            )
        except VerifyMismatchError:
            return False

    async def _run(self, address: str, work: Callable[[], T]) -> T:
        async with self._queue.slot(address):
            return await asyncio.to_thread(work)


def _too_busy() -> Refusal:
    message = "Too many passwords are being checked just now. Try again shortly."
    return Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
