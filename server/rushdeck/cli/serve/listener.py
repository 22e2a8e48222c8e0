"""The listening socket. It is bound first, so that a port in use fails before anything is begun."""

import errno
import os
import socket

import click

from rushdeck.infra.transport.uvicorn.server import BACKLOG


def listen(host: str, port: int) -> socket.socket:
    if "/" in host or host.count(":") == 1:
        raise click.ClickException("--host takes only an address or a name, such as 0.0.0.0.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host.strip("[] "), port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except (socket.gaierror, UnicodeError):
        cause = "there is no such host"
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        if error.errno == errno.EADDRINUSE:
            cause = "the port is in use. Choose another with --port"
    raise click.ClickException(f"Cannot listen on {host}:{port}: {cause}.")


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
