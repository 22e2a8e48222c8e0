"""HTTP requests: the token, decoding, errors, and retries where they are safe."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from typing import TypeVar

import httpx
import msgspec

from rushdeck.client.address import DEFAULT_SERVER, Address, is_loopback, tls_context
from rushdeck.client.backoff import Backoff
from rushdeck.client.errors import ApiError, BadAnswer, ClientError, Unreachable
from rushdeck.client.system_proxy import REQUEST_ERRORS, reading_proxy_settings
from rushdeck.protocol import ErrorBody, ErrorCode

T = TypeVar("T")
Path = tuple[object, ...]
Query = Mapping[str, str | int | bool | None]

MAX_ANSWER_BYTES = 128 * 2**20
"""The limit on a response, or on one line of a stream. The longest replay is a fifth of this."""

_GATEWAY_ERRORS = (502, 503, 504)


def http_client(url: httpx.URL, timeout_s: float) -> httpx.AsyncClient:
    """An HTTP client that follows the system's proxy settings, except for loopback addresses."""
    direct = httpx.AsyncHTTPTransport(verify=tls_context()) if is_loopback(url.host) else None
    with reading_proxy_settings():
        return httpx.AsyncClient(transport=direct, verify=tls_context(), timeout=timeout_s)


class Transport:
    def __init__(
        self,
        server: str = DEFAULT_SERVER,
        token: str | None = None,
        *,
        timeout_s: float = 30,
        patience_s: float = 60,
    ) -> None:
        self.address = Address.parse(server)
        self.token = token
        self.timeout_s = timeout_s
        self.patience_s = patience_s
        self._http = http_client(httpx.URL(self.address.base_url), timeout_s)
        self.has_answered = False

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _get(self, answer: type[T], *path: object, **query: str | int | bool | None) -> T:
        return decode(await self._fetch("GET", path, query=query, repeatable=True), answer)

    async def _send(
        self, method: str, path: Path, answer: type[T], body: object = None, *, repeatable: bool
    ) -> T:
        return decode(await self._fetch(method, path, body=body, repeatable=repeatable), answer)

    async def _fetch(
        self,
        method: str,
        path: Path,
        *,
        repeatable: bool,
        body: object = None,
        query: Query | None = None,
    ) -> bytes:
        """Send a request and return the body. `repeatable` means idempotent, so safe to retry."""
        request = self._http.build_request(
            method,
            self.address.api_url(*path),
            params={name: value for name, value in (query or {}).items() if value is not None},
            content=None if body is None else _encode(body),
            headers=self._headers(has_body=body is not None),
        )
        with self._translating_errors():
            return await self._send_with_retries(request, _read_body, repeatable=repeatable)

    async def _lines(self, answer: type[T], *path: object) -> AsyncIterator[T]:
        url, headers = self.address.api_url(*path), self._headers(has_body=False)
        request = self._http.build_request("GET", url, headers=headers)
        with self._translating_errors():
            response = await self._send_with_retries(request, _keep_streaming, repeatable=True)
            async with aclosing(response):
                # httpx's own line reader also breaks at U+2028, which JSON leaves bare in a string.
                line = bytearray()
                async for chunk in response.aiter_bytes():
                    *ends, rest = chunk.split(b"\n")
                    for end in ends:
                        line += end
                        if line.startswith(b'{"error":'):
                            raise failure(response, bytes(line))
                        yield decode(bytes(line), answer)
                        line.clear()
                    line += rest
                    _check_size(line)
                if line:
                    raise BadAnswer("The download was cut off in the middle of a line.")

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except REQUEST_ERRORS as error:
            raise unreachable(self.address.base_url, error) from error

    async def _send_with_retries(
        self,
        request: httpx.Request,
        read: Callable[[httpx.Response], Awaitable[T]],
        *,
        repeatable: bool,
    ) -> T:
        """Send a request and return `read(response)`. A truncated body is retried too."""
        backoff = Backoff(self.patience_s)
        while True:
            try:
                response = await self._http.send(request, stream=True)
                self.has_answered = True
                if response.is_success:
                    return await read(response)
                body = await _read_body(response)
            except httpx.TransportError as error:
                # A server that has never answered is more likely a wrong address than an outage.
                safe_to_retry = repeatable or isinstance(error, httpx.ConnectError)
                if self.has_answered and safe_to_retry and await backoff.pause():
                    continue
                raise
            status = response.status_code
            transient = status == 429 or (repeatable and status in _GATEWAY_ERRORS)
            if not (transient and await backoff.pause(_retry_after_s(response) or 0)):
                raise failure(response, body)

    def _headers(self, *, has_body: bool) -> dict[str, str]:
        headers = {"Content-Type": "application/json"} if has_body else {}
        if self.token is not None:
            token = self.token.strip()
            if not (token and token.isascii() and token.isprintable()):
                raise ApiError(ErrorCode.UNAUTHORIZED, "A token is one word of ASCII text.")
            headers["Authorization"] = f"Bearer {token}"
        return headers


def decode(raw: bytes | str, answer: type[T]) -> T:
    try:
        return msgspec.json.decode(raw, type=answer)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadAnswer(f"The answer is not one that a Rushdeck server gives: {error}") from error


def failure(response: httpx.Response, body: bytes) -> ClientError:
    try:
        error = decode(body, ErrorBody).error
    except BadAnswer:
        what = f"{response.url} answered {response.status_code} {response.reason_phrase}"
        if response.has_redirect_location:
            return BadAnswer(f"{what}, and points to {response.headers['location']}")
        if response.status_code in _GATEWAY_ERRORS:
            return Unreachable(f"{what}.")
        return BadAnswer(f"{what}. Is that a Rushdeck server?")
    return ApiError(error.code, error.message, response.status_code, _retry_after_s(response))


def unreachable(url: str, error: Exception | str) -> Unreachable:
    cause = "it did not answer in time" if isinstance(error, httpx.TimeoutException) else error
    return Unreachable(f"Cannot reach {url}: {str(cause).rstrip('.') or 'the connection broke'}.")


async def _read_body(response: httpx.Response) -> bytes:
    body = bytearray()
    async with aclosing(response):
        async for chunk in response.aiter_bytes():
            body += chunk
            _check_size(body)
    return bytes(body)


async def _keep_streaming(response: httpx.Response) -> httpx.Response:
    return response


def _check_size(received: bytearray) -> None:
    if len(received) > MAX_ANSWER_BYTES:
        raise BadAnswer(f"The answer is over {MAX_ANSWER_BYTES // 2**20} MiB. No true one is.")


def _encode(body: object) -> bytes:
    try:
        return msgspec.json.encode(body)
    except UnicodeError as error:
        raise ApiError(ErrorCode.BAD_REQUEST, "Some text is not valid Unicode.") from error


def _retry_after_s(response: httpx.Response) -> int | None:
    header = response.headers.get("retry-after", "")
    return int(header) if header.isdecimal() and len(header) < 10 else None
