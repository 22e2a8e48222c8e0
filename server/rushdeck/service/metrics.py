"""What the server counts and times."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5)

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
