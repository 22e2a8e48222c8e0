"""Error codes and close codes. Both are stable: clients branch on them."""

from enum import IntEnum, StrEnum
from typing import Annotated, Self, TypeAlias

from msgspec import Meta, Struct


class ErrorCode(StrEnum):
    """Why something was refused."""

    status: int
    meaning: str

    def __new__(cls, code: str, status: int = 0, meaning: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_, member.status, member.meaning = code, status, meaning
        return member

    BAD_REQUEST = "bad_request", 400, "A body, query or path is malformed or out of bounds."
    BAD_MESSAGE = "bad_message", 400, "A socket frame is not a message, or is not allowed here."
    BAD_NAME = "bad_name", 400, "A name is too short or long, or has a hidden character."
    BAD_PASSWORD = "bad_password", 400, "A new password is too short or long."
    BAD_SEED = "bad_seed", 400, "A chosen seed is not 1 to 64 printable characters."
    BAD_DAY = "bad_day", 400, "A day, week or month is not written as one."
    BAD_CURSOR = "bad_cursor", 400, "A cursor was not given out by this list."
    UNKNOWN_VARIANT = "unknown_variant", 400, "No game has this id."
    MALFORMED_MOVE = "malformed_move", 400, "The text is no move in any position."
    UNAUTHORIZED = "unauthorized", 401, "The token is missing, wrong or revoked."
    WRONG_PASSWORD = "wrong_password", 401, "The name and password do not match."
    WRONG_CODE = "wrong_code", 401, "A sign-in or recovery code is wrong, used or expired."
    BANNED = "banned", 403, "The player is banned. The message says why, and until when."
    NOT_SEATED = "not_seated", 403, "The caller has no seat in this race."
    FORBIDDEN = "forbidden", 403, "The caller may not do this."
    SEALED = "sealed", 403, "The deal is still secret."
    NOT_FOUND = "not_found", 404, "There is no such route, race, player, seat, event or day."
    METHOD_NOT_ALLOWED = "method_not_allowed", 405, "The route does not take this method."
    TOO_SLOW = "too_slow", 408, "A request's body, or a socket's `hello`, did not come in time."
    NAME_TAKEN = "name_taken", 409, "Another player has this name."
    RACE_FULL = "race_full", 409, "Every seat is taken."
    RACE_STARTED = "race_started", 409, "The countdown has begun, or the race is over."
    RACE_CANCELLED = "race_cancelled", 409, "The lobby was closed."
    NOT_ENOUGH_PLAYERS = "not_enough_players", 409, "A race needs two players to start."
    NOT_STARTED = "not_started", 409, "The race has not started."
    NOT_FINISHED = "not_finished", 409, "The race has not finished."
    GAME_OVER = "game_over", 409, "The seat's game has ended."
    OUT_OF_SEQUENCE = "out_of_sequence", 409, "The move's `n` is not the seat's next number."
    ROUND_NOT_OPEN = "round_not_open", 409, "The round has yet to open, or has closed."
    ROUND_RUNNING = "round_running", 409, "A round has opened, so this is too late or too soon."
    ENTRY_CLOSED = "entry_closed", 409, "The tournament or club can take nobody else."
    TOURNAMENT_OVER = "tournament_over", 409, "The tournament has finished or was cancelled."
    TOO_LARGE = "too_large", 413, "The body is over the size limit."
    ILLEGAL_MOVE = "illegal_move", 422, "The rules do not allow the move in this position."
    RATE_LIMITED = "rate_limited", 429, "Too much, too fast, or too many at once. Try again later."
    INTERNAL = "internal", 500, "A fault in the server."
    UNAVAILABLE = "unavailable", 503, "The server is overloaded or cannot store. Try again."


class CloseCode(IntEnum):
    """Why the server closed a socket, and whether a client should open another by itself."""

    reconnect: bool
    meaning: str

    def __new__(cls, code: int, reconnect: bool = False, meaning: str = "") -> Self:
        member = int.__new__(cls, code)
        member._value_, member.reconnect, member.meaning = code, reconnect, meaning
        return member

    FRAME_TOO_LARGE = 1009, False, "A message was over the size limit."
    RESTARTING = 1012, True, "The server is shutting down."
    TRY_LATER = 1013, True, "The server is overloaded or cannot reach its database."
    UNAUTHORIZED = 4401, False, "The token is wrong or revoked, or its player is banned."
    BAD_ORIGIN = 4403, False, "The page's origin is not allowed."
    NO_SUCH_RACE = 4404, False, "There is no such race."
    NO_HELLO = 4408, True, "`hello` did not come in time."
    TAKEN_OVER = 4409, False, "A newer socket has the seat."
    SLOW_READER = 4410, True, "Too much was waiting to be read."
    OVER_LIMIT = 4429, True, "Too many messages or sockets. Wait before reconnecting."


AnyErrorCode: TypeAlias = Annotated[
    str,
    Meta(
        description="A stable name for the cause. The set is open: new codes may come.",
        extra_json_schema={"x-extensible-enum": [code.value for code in ErrorCode]},
    ),
]


class ErrorDetail(Struct):
    """Why a request was refused."""

    code: AnyErrorCode
    message: str
    """The cause in a player's words. It may change."""


class ErrorBody(Struct):
    """The body of every HTTP failure."""

    error: ErrorDetail
    """Why the request was refused."""


class Refusal(Exception):
    """A request that the server turns down on purpose, as against a fault."""

    def __init__(self, code: ErrorCode, message: str, *, retry_after_s: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after_s = retry_after_s
