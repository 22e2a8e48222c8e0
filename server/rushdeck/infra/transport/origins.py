"""Which web pages may call the server.

Any may by default. That is safe because a token is never sent unasked, as a cookie would be.
"""

from dataclasses import dataclass

from starlette.datastructures import Headers

ANY = "*"


@dataclass(frozen=True)
class Origins:
    cors: tuple[str, ...] = (ANY,)
    sockets: tuple[str, ...] = (ANY,)

    def allow_socket(self, headers: Headers) -> bool:
        """The server's own pages always may, and so may programs, which send no Origin."""
        origin = headers.get("Origin", "").lower()
        is_own = origin.partition("://")[2] == headers.get("Host", "").lower()
        return not origin or is_own or ANY in self.sockets or origin in self.sockets


def parse_origins(text: str) -> tuple[str, ...]:
    """Read a list as people type it: commas or spaces between, and perhaps a final slash."""
    origins = tuple(origin.rstrip("/").lower() for origin in text.replace(",", " ").split())
    for origin in origins:
        scheme, _, host = origin.partition("://")
        if origin != ANY and (not scheme or not host or "/" in host):
            raise ValueError(f"{origin!r} is not an origin such as https://example.com")
    return origins
