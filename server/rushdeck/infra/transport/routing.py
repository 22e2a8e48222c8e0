"""The route table. A handler's signature and docstring are its specification.

A handler asks for what it needs through its parameters:

- `request`; `address`, the client's.
- `caller`: a `Caller` if the route needs a token, `Caller | None` if one is optional.
- `service`: a `ServiceCaller`, if the route needs a service key instead.
- `budget`: a `Budget` to charge, if the route's cost depends on the size of its work.
- `body` and `query`: structs to decode into.
- A name that is in the path: that part of it, as a `str` or an `int`.
- Any other: the service of that type.

It returns a struct or a `JsonStream` of one, None for 204, a `Reply` to set the status or headers,
or a Starlette response.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.protocol import ErrorCode

PREFIX = "/api/v1"
_FROM_REQUEST = ("request", "address", "caller", "service", "budget", "body", "query")

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


class Cost(Enum):
    FREE = auto()
    """Not counted at all. Only for monitors."""
    FLAT = auto()
    """One request, for work that has a small, fixed bound. A long answer costs a little more."""
    BY_SIZE = auto()
    """One request, and whatever the handler charges its `budget`."""
    EXPORT = auto()
    """As `BY_SIZE`, and one of the address's hourly exports."""


@dataclass(frozen=True)
class Reply(Generic[T]):
    body: T
    status: int = 200
    cacheable: bool = False
    """Only for what anybody may see. It gets an ETag; everything else is `no-store`."""


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    tag: str
    handler: Callable[..., Awaitable[Any]]
    statuses: tuple[int, ...]
    """The success statuses. The first is used unless the handler's `Reply` says otherwise."""
    errors: tuple[ErrorCode, ...]
    """Its own error codes, beside what any route, token, body or query can cause."""
    media_type: str
    cost: Cost
    in_play: bool
    """Whether running games need it, so that it is served even under overload."""
    is_move: bool
    """A move is never paced: pacing is there to let moves through."""
    is_sign_of_life: bool
    """Whether a call keeps the caller's place in a match."""
    allows_read_token: bool
    """Whether a read-only token is let in. The handler must then change nothing for one."""
    token_only_with: str | None
    """A query parameter without which the token is not read, so a stale one does no harm."""
    for_moderators: bool
    """Anybody else is refused before their request is looked at."""
    parameters: Mapping[str, Any] = field(repr=False)
    answer: Any
    """The struct that it answers with, if any."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def writes(self) -> bool:
        return self.method != "GET"

    @property
    def description(self) -> str:
        return inspect.getdoc(self.handler) or ""

    @property
    def token(self) -> Literal["required", "optional", "unused"]:
        if "service" in self.parameters or self.for_moderators:
            return "required"
        if "caller" not in self.parameters:
            return "unused"
        return "optional" if type(None) in get_args(self.parameters["caller"]) else "required"

    @property
    def path_parameters(self) -> dict[str, Any]:
        return {name: kind for name, kind in self.parameters.items() if f"{{{name}}}" in self.path}

    @property
    def dependencies(self) -> dict[str, type]:
        """The services that the handler asks for."""
        from_request = {*_FROM_REQUEST, *self.path_parameters}
        return {name: kind for name, kind in self.parameters.items() if name not in from_request}


class Routes:
    def __init__(self, tag: str, prefix: str = PREFIX, *, for_moderators: bool = False) -> None:
        """`tag` groups the operations in the specification, and in clients generated from it."""
        self._tag, self._prefix, self._for_moderators = tag, prefix, for_moderators
        self.operations: list[Operation] = []

    def route(
        self,
        method: str,
        path: str,
        *errors: ErrorCode,
        cost: Cost,
        statuses: tuple[int, ...] = (200,),
        media_type: str = "application/json",
        in_play: bool = False,
        is_move: bool = False,
        is_sign_of_life: bool = True,
        allows_read_token: bool = False,
        token_only_with: str | None = None,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            parameters = get_type_hints(handler)
            answer = parameters.pop("return")
            while get_origin(answer) in (Reply, JsonStream):
                (answer,) = get_args(answer)
            if ("budget" in parameters) != (cost in (Cost.BY_SIZE, Cost.EXPORT)):
                raise TypeError(f"{handler.__name__}: `budget` does not go with {cost}.")
            self.operations.append(
                Operation(
                    method=method,
                    path=self._prefix + path,
                    tag=self._tag,
                    handler=handler,
                    statuses=statuses,
                    errors=errors,
                    media_type=media_type,
                    cost=cost,
                    in_play=in_play,
                    is_move=is_move,
                    is_sign_of_life=is_sign_of_life,
                    allows_read_token=allows_read_token,
                    token_only_with=token_only_with,
                    for_moderators=self._for_moderators,
                    parameters=parameters,
                    answer=None if answer is type(None) else answer,
                )
            )
            return handler

        return register
