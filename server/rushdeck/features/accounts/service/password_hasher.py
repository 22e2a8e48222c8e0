"""Hashing passwords with Argon2id, off the event loop and only a few at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from rushdeck.features.accounts.model import password_bytes
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

AT_ONCE = 2
MAX_WAITING = 64

# One lane and modest memory, so that a burst of sign-ins leaves the cores to running games.
_ARGON2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Hasher:
    def __init__(self) -> None:
        self._turn = asyncio.Semaphore(AT_ONCE)
        self._under_way = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: _ARGON2.hash(password_bytes(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """With nothing stored it takes just as long, and so tells nothing."""
        if stored is None:
            await self.hash(password)
            return False
        try:
            return await self._run(lambda: _ARGON2.verify(stored, password_bytes(password)))
        except VerifyMismatchError:
            return False

    async def _run(self, work: Callable[[], T]) -> T:
        if self._under_way >= AT_ONCE + MAX_WAITING:
            message = "Too many passwords are being checked just now. Try again shortly."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
        self._under_way += 1
        try:
            async with self._turn:
                return await asyncio.to_thread(work)
        finally:
            self._under_way -= 1
