"""Reading a file, standard input or a URL in chunks."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext

import click
import httpx

from rushdeck.client.address import is_loopback, parse_url, tls_context
from rushdeck.client.system_proxy import REQUEST_ERRORS, reading_proxy_settings
from rushdeck.client.transport import failure, unreachable

CHUNK_BYTES = 2**18
TIMEOUT_S = 30


def read_chunks(source: str) -> Iterator[bytes]:
    is_url = re.match(r"\s*https?://", source, re.IGNORECASE)
    return _download(source) if is_url else _read_file(source)


def _read_file(path: str) -> Iterator[bytes]:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")
    except OSError as error:
        name = click.format_filename(path)
        raise click.ClickException(f"Cannot read {name!r}: {error.strerror}.") from error


def _download(typed: str) -> Iterator[bytes]:
    url = parse_url(typed)
    direct = httpx.HTTPTransport(verify=tls_context()) if is_loopback(url.host) else None
    with reading_proxy_settings():
        client = httpx.Client(
            transport=direct,
            verify=tls_context(),
            timeout=TIMEOUT_S,
            follow_redirects=True,
            # No compression: a few kilobytes could fill memory before any limit is checked.
            headers={"Accept-Encoding": "identity"},
        )
    try:
        with client, client.stream("GET", url) as response:
            chunks = response.iter_raw(CHUNK_BYTES)
            if not response.is_success:
                raise failure(response, next(chunks, b""))
            yield from chunks
    except REQUEST_ERRORS as error:
        raise unreachable(str(url), error) from error
