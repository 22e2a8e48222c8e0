"""The pool of proven deals."""

from rushdeck.service.core import Core

DEFAULT_POOL_SIZE = 60


class Pool:
    def __init__(self, core: Core, size: int) -> None:
        self._core = core

    async def stock_reserve(self, variant: str) -> None:
        """Return once `take_deal(..., reserve=True)` is worth another try, or raise a Refusal."""
        raise NotImplementedError
