"""What the client raises. Each message is fit to show to a person."""

from rushdeck.protocol import CloseCode, ErrorCode, Rejected


class ClientError(Exception):
    """The base of everything that the client raises."""


class BadAddress(ClientError, ValueError):
    """The text is not the address of a server."""


class Unreachable(ClientError):
    """The server did not answer, even after retries."""


class BadAnswer(ClientError):
    """Something answered, but not as a Rushdeck server does."""


class UnsupportedVariant(ClientError):
    """The server's game has a kind of rule that this version does not know."""


class ApiError(ClientError):
    """The server refused the request. `code` compares equal to a member of `ErrorCode`."""

    def __init__(
        self, code: str, message: str, status: int | None = None, retry_after_s: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.retry_after_s = retry_after_s


class MoveRejected(ApiError):
    """The server rejected a move. The moves queued behind it fail with the same `rejection`."""

    def __init__(self, rejection: Rejected) -> None:
        super().__init__(rejection.code, rejection.message)
        self.rejection = rejection


class Disconnected(ClientError):
    """The connection is closed for good. `close_code` is set if the server closed it."""

    def __init__(self, message: str, close_code: CloseCode | None = None) -> None:
        super().__init__(message)
        self.close_code = close_code


def is_passing(error: ClientError) -> bool:
    """Whether waiting may help. A proxy may answer anything while the server behind it restarts."""
    if isinstance(error, ApiError):
        return error.code in (ErrorCode.UNAVAILABLE, ErrorCode.RATE_LIMITED)
    return isinstance(error, Unreachable | BadAnswer)
