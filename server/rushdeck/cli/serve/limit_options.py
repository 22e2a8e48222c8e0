"""An option of `serve` for each limit."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click

from rushdeck.infra.runtime.limits import Limits

Command = TypeVar("Command", bound=Callable[..., Any])


def limit_options(command: Command) -> Command:
    for limit in reversed(fields(Limits)):
        command = click.option(
            "--" + limit.name.replace("_", "-"),
            type=click.IntRange(min=1),
            metavar="N",
            default=limit.default,
            help=limit.metadata["help"],
        )(command)
    return command
