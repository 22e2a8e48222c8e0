"""An event loop whose clock leaps to the next timer, so that waiting costs nothing."""

import asyncio
import selectors


class _Leaper(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Every task is waiting, and nothing will wake any of them."
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._leaper = _Leaper()
        super().__init__(self._leaper)

    def time(self):
        return self._leaper.now

    def run_in_executor(self, executor, work, *args):
        """A thread would make the order of events a matter of luck."""

        async def inline():
            return work(*args)

        return self.create_task(inline())
