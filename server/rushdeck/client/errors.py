"""What the client raises. Each message is fit to show to a person."""

from rushdeck.protocol import CloseCode, Rejected


class ClientError(Exception):
    """The base of everything that the client raises."""


class BadAddress(ClientError, ValueError):
    """The text is not the address of a server."""


class Unreachable(ClientError):
    """No answer came, also after trying again."""


class BadAnswer(ClientError):
    """Something answered, but not as a Rushdeck server does."""


class ApiError(ClientError):
    """The server said no. `code` compares equal to a member of `ErrorCode`."""

    def __init__(
        self, code: str, message: str, status: int | None = None, retry_after_s: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.retry_after_s = retry_after_s


class MoveRejected(ApiError):
    """A move changed nothing. The moves queued behind it fail with the same `rejection`."""

    def __init__(self, rejection: Rejected) -> None:
        super().__init__(rejection.code, rejection.message)
        self.rejection = rejection


class Disconnected(ClientError):
    """The connection has ended for good: by the server if it has a `close_code`, else from here."""

    def __init__(self, message: str, close_code: CloseCode | None = None) -> None:
        super().__init__(message)
        self.close_code = close_code
