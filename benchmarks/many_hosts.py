"""Connections that each come from a loopback address of their own. It needs Linux."""

from contextvars import ContextVar
from ipaddress import IPv4Address
from itertools import count
from typing import Any

import uvloop

_addresses = (str(IPv4Address("127.1.0.1") + number) for number in count())
_own_address: ContextVar[str] = ContextVar("own_address")


class ManyHosts(uvloop.Loop):
    """An event loop that binds each connection to its task's loopback address, or a new one."""

    async def create_connection(self, *arguments: Any, **options: Any) -> Any:
        options["local_addr"] = _own_address.get(None) or next(_addresses), 0
        return await super().create_connection(*arguments, **options)


def keep_one_address() -> None:
    """From now on, all of this task's connections come from one new address."""
    _own_address.set(next(_addresses))
