"""A reader's place in a log whose numbers are taken before their transactions commit."""

from collections.abc import Iterable

MISSING_FOR_MS = 60_000
"""Longer than any transaction. A number that is still missing then was rolled back."""
LOOK_BACK = 100_000
"""More than the changes that can be committed while one transaction is under way."""
MAX_MISSING = 2000


class ChangeCursor:
    def __init__(self, last_number: int, now: int, missing: Iterable[int] = ()) -> None:
        self.after = last_number
        self.missing = dict.fromkeys(missing, now)
        """Numbers that were passed over and may yet be committed, and when each was."""
        self.read_at = now

    def advance(self, numbers: Iterable[int], now: int) -> bool:
        """Note what a read has brought. False if too much is missing to keep track of."""
        self.missing = {n: at for n, at in self.missing.items() if now - at < MISSING_FOR_MS}
        self.read_at = now
        for number in sorted(numbers):
            self.missing.pop(number, None)
            if len(self.missing) + number - self.after > MAX_MISSING:
                return False
            self.missing |= dict.fromkeys(range(self.after + 1, number), now)
            self.after = max(self.after, number)
        return True
