"""Rate limits, as token buckets."""

import math
from collections import OrderedDict

from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import ErrorCode, Refusal

MAX_KEYS = 100_000
"""Beyond this many, a limiter forgets the keys that it saw longest ago."""
FLOOD_REMEMBERED_S = 60
BURST_AFTER_FLOOD = 20
MAX_OVER_RATE_PER_ADDRESS = 2000
_ROUNDING = 1e-9
"""Keeps floating point from refusing a client that waited just as long as it was told to."""


class Bucket:
    __slots__ = ("_burst", "_filled_at", "_per_ms", "_tokens")

    def __init__(self, per_s: float, burst: int, now: int, initial: float = math.inf) -> None:
        self._per_ms = per_s / 1000
        self._burst = burst
        self._tokens = min(burst, initial)
        self._filled_at = now

    def has(self, now: int, tokens: float) -> bool:
        if now > self._filled_at:
            self._tokens = min(self._burst, self._tokens + (now - self._filled_at) * self._per_ms)
        self._filled_at = now  # Even if the clock was set back, or refilling would stop.
        return self._tokens + _ROUNDING >= tokens

    def take(self, now: int, cost: int = 1) -> bool:
        if not self.has(now, cost):
            return False
        self._tokens -= cost
        return True

    def charge(self, cost: int) -> None:
        self._tokens = min(self._burst, self._tokens - cost)

    def seconds_until(self, tokens: float) -> float:
        return max(0, (tokens - _ROUNDING / 2 - self._tokens) / self._per_ms / 1000)


class RateLimiter:
    """A bucket for each key, such as an address. `what` completes "Too many ..."."""

    def __init__(self, clock: Clock, what: str, per_s: float, burst: int) -> None:
        self._clock, self._what, self._per_s, self._burst = clock, what, per_s, burst
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    @classmethod
    def hourly(cls, clock: Clock, what: str, per_hour: int) -> "RateLimiter":
        return cls(clock, what, per_hour / 3600, burst=per_hour)

    def bucket(self, key: str) -> Bucket:
        bucket = self._buckets.pop(key, None) or Bucket(
            self._per_s, self._burst, self._clock.steady()
        )
        self._buckets[key] = bucket
        if len(self._buckets) > MAX_KEYS:
            self._buckets.popitem(last=False)
        return bucket

    def spend(self, key: str) -> None:
        self.require(key, 1)
        self.charge(key, 1)

    def require(self, key: str, cost: int) -> None:
        """Refuse unless the key can pay. Half a burst buys work of any size, on credit."""
        bucket, needed = self.bucket(key), min(cost, max(1, self._burst / 2))
        if not bucket.has(self._clock.steady(), needed):
            wait_s = max(1, math.ceil(bucket.seconds_until(needed)))
            wait = f"{wait_s} s" if wait_s < 120 else f"{math.ceil(wait_s / 60)} min"
            message = f"Too many {self._what}. Try again in {wait}."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=wait_s)

    def charge(self, key: str, cost: int) -> None:
        """Take the cost, even if that leaves the key in debt."""
        if key in self._buckets:
            self._buckets[key].charge(cost)

    def borrow(self, key: str, cost: int) -> float:
        """Charge, and return the seconds until the key has half its burst again.

        A caller who waits that long leaves the other half to the key's other work.
        """
        bucket = self.bucket(key)
        bucket.has(self._clock.steady(), 0)
        bucket.charge(cost)
        return bucket.seconds_until(self._burst / 2)

    def refund(self, key: str) -> None:
        """Undo one `spend`, for an attempt that turned out not to count."""
        self.charge(key, -1)


class ForgetfulRateLimiter(RateLimiter):
    """For keys that come and go, such as players. A full bucket is as good as none.

    So its buckets must not be kept by a caller, and `charge` must directly follow `require`.
    """

    def bucket(self, key: str) -> Bucket:
        now, buckets = self._clock.steady(), self._buckets
        while buckets and next(iter(buckets.values())).has(now, self._burst):
            buckets.popitem(last=False)
        return super().bucket(key)


class MessageRates:
    """Each socket's bucket. A flooder that is closed does not get a fresh burst by coming back.

    Its address is not shut out, since honest players may share it: their buckets fill as usual.
    """

    def __init__(self, clock: Clock, limits: Limits) -> None:
        self._clock, self._limits = clock, limits
        self._addresses = RateLimiter(
            clock, "messages", limits.messages_per_address_per_s, limits.message_burst_per_address
        )
        self._excesses = RateLimiter(
            clock, "refusals", limits.messages_per_address_per_s / 10, MAX_OVER_RATE_PER_ADDRESS
        )
        self._flooded_at: OrderedDict[str, int] = OrderedDict()

    def for_new_socket(self, address: str) -> Bucket:
        limits, now = self._limits, self._clock.steady()
        is_remembered = now - self._flooded_at.get(address, -math.inf) < FLOOD_REMEMBERED_S * 1000
        initial = BURST_AFTER_FLOOD if is_remembered else math.inf
        return Bucket(limits.messages_per_s, limits.message_burst, now, initial)

    def for_address(self, address: str) -> Bucket:
        """The bucket that all of an address's sockets share."""
        return self._addresses.bucket(address)

    def tolerates_excess(self, address: str) -> bool:
        """Count a message over the rate. Refusals cost time too, on however many sockets."""
        return self._excesses.bucket(address).take(self._clock.steady())

    def note_flood(self, address: str) -> None:
        self._flooded_at[address] = self._clock.steady()
        self._flooded_at.move_to_end(address)
        if len(self._flooded_at) > MAX_KEYS:
            self._flooded_at.popitem(last=False)
