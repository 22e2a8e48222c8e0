"""Hashing passwords with Argon2id, off the event loop and only a few at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import argon2
from argon2.exceptions import VerifyMismatchError

from rushdeck.features.accounts.model import password_bytes
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

MAX_CONCURRENT = 2
MAX_WAITING = 64

# One lane and modest memory, so that a burst of sign-ins leaves the cores to running games.
_ARGON2 = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class PasswordHasher:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(MAX_CONCURRENT)
        self._pending = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: _ARGON2.hash(password_bytes(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Takes as long with no stored hash, so timing does not show that an account exists."""
        if stored is None:
            await self.hash(password)
            return False
        try:
            return await self._run(lambda: _ARGON2.verify(stored, password_bytes(password)))
        except VerifyMismatchError:
            return False

    async def _run(self, work: Callable[[], T]) -> T:
        if self._pending >= MAX_CONCURRENT + MAX_WAITING:
            message = "Too many passwords are being checked just now. Try again shortly."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
        self._pending += 1
        try:
            async with self._slots:
                return await asyncio.to_thread(work)
        finally:
            self._pending -= 1
