"""The route table. A handler's signature and docstring are its specification.

A handler asks for what it needs by the names of its parameters:

- `service`; `request`; `address`, the client's.
- `caller`: a `Caller` if the route needs a token, `Caller | None` if one is optional.
- `body` and `query`: structs to decode into.
- Any other is a part of the path, a `str` or an `int`.

It returns a struct, None for 204, a `Reply` to set the status or headers, or a Starlette response.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from rushdeck.protocol import ErrorCode

PREFIX = "/api/v1"

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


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
    handler: Callable[..., Awaitable[Any]]
    statuses: tuple[int, ...]
    """Those of success. The first is used unless the handler's `Reply` says otherwise."""
    errors: tuple[ErrorCode, ...]
    """Those of its own, beside what any route, token, body or query can cause."""
    media_type: str
    in_play: bool
    """Whether running games need it, so that it is served even under overload."""
    parameters: Mapping[str, Any] = field(repr=False)
    answer: Any
    """The struct that it answers with, if any."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.handler) or ""

    @property
    def token(self) -> Literal["required", "optional", "unused"]:
        if "caller" not in self.parameters:
            return "unused"
        return "optional" if type(None) in get_args(self.parameters["caller"]) else "required"

    @property
    def path_parameters(self) -> dict[str, Any]:
        return {name: kind for name, kind in self.parameters.items() if f"{{{name}}}" in self.path}


class Routes:
    def __init__(self, prefix: str = PREFIX) -> None:
        self._prefix = prefix
        self.operations: list[Operation] = []

    def route(
        self,
        method: str,
        path: str,
        *errors: ErrorCode,
        statuses: tuple[int, ...] = (200,),
        media_type: str = "application/json",
        in_play: bool = False,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            parameters = get_type_hints(handler)
            answer = parameters.pop("return")
            if get_origin(answer) is Reply:
                (answer,) = get_args(answer)
            self.operations.append(
                Operation(
                    method=method,
                    path=self._prefix + path,
                    handler=handler,
                    statuses=statuses,
                    errors=errors,
                    media_type=media_type,
                    in_play=in_play,
                    parameters=parameters,
                    answer=None if answer is type(None) else answer,
                )
            )
            return handler

        return register
