"""What the server counts and times."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from rushdeck.infra.runtime.shared_metrics import share_if_configured
from rushdeck.protocol import ErrorCode

disable_created_metrics()  # type: ignore[no-untyped-call]
shared = share_if_configured()

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5)
_REJECTION_CODES = (
    ErrorCode.MALFORMED_MOVE,
    ErrorCode.NOT_STARTED,
    ErrorCode.GAME_OVER,
    ErrorCode.OUT_OF_SEQUENCE,
    ErrorCode.ILLEGAL_MOVE,
    ErrorCode.RATE_LIMITED,
    ErrorCode.INTERNAL,
    ErrorCode.UNAVAILABLE,
)
_STATUSES = {101, 200, 201, 202, 204, 304, 431} | {code.status for code in ErrorCode}

sockets = Gauge("rushdeck_sockets", "Open WebSockets.", multiprocess_mode="livesum")
moves = Counter("rushdeck_moves", "Moves committed.")
rejections = Counter("rushdeck_rejections", "Moves rejected.", ["code"])
ack_seconds = Histogram(
    "rushdeck_ack_seconds",
    "The longest that a move of a batch waited for its ack.",
    buckets=_SECONDS,
)
commit_seconds = Histogram("rushdeck_commit_seconds", "Time to store a batch.", buckets=_SECONDS)
batch_moves = Histogram(
    "rushdeck_batch_moves", "Moves in a batch.", buckets=(1, 3, 10, 30, 100, 300, 1000, 3000)
)
requests = Counter("rushdeck_requests", "HTTP requests answered.", ["status"])
loop_lag_seconds = Histogram(
    "rushdeck_loop_lag_seconds", "How late the event loop ran a timer.", buckets=_SECONDS
)
cpu_seconds = Counter("rushdeck_cpu_seconds", "Processor time used by serving processes.")
workers = Gauge("rushdeck_workers", "Serving processes.", multiprocess_mode="livesum")
broker_unreachable = Gauge(
    "rushdeck_broker_away",
    "Serving processes that have lost the broker.",
    multiprocess_mode="livesum",
)

# A series that first appears above zero shows no increase, so `rate` would miss its first burst.
for _code in _REJECTION_CODES:
    rejections.labels(_code)
for _status in sorted(_STATUSES):
    requests.labels(_status)
