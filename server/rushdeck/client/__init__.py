"""A typed asyncio client for the whole API. The types of its answers are in `rushdeck.protocol`."""

from rushdeck.client.address import DEFAULT_SERVER
from rushdeck.client.bot import play_bot, play_seat
from rushdeck.client.client import Client
from rushdeck.client.connection import Connection
from rushdeck.client.errors import (
    ApiError,
    BadAddress,
    BadAnswer,
    ClientError,
    Disconnected,
    MoveRejected,
    Unreachable,
    UnsupportedVariant,
)

__all__ = [
    "DEFAULT_SERVER",
    "ApiError",
    "BadAddress",
    "BadAnswer",
    "Client",
    "ClientError",
    "Connection",
    "Disconnected",
    "MoveRejected",
    "Unreachable",
    "UnsupportedVariant",
    "play_bot",
    "play_seat",
]
