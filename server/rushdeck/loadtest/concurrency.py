"""Running many async calls with bounded concurrency."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def run_concurrently(
    action: Callable[[T], Awaitable[None]], items: Iterable[T], at_once: int = 16
) -> None:
    """Await `action` on every item. The first failure cancels the rest, and is raised unwrapped."""
    queue = iter(items)

    async def work() -> None:
        for item in queue:
            await action(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
