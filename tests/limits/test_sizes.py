"""Bodies, frames and nesting: the limit itself passes, and one more does not."""

import asyncio
import json

import pytest

from rushdeck.infra.runtime.limits import Limits
from tests.support.limits import refusal_of
from tests.support.server import on_both_socket_paths

DEFAULTS = Limits()


def padded(size, **fields):
    return json.dumps(fields).ljust(size)


def nested(depth, **fields):
    return json.dumps(fields)[:-1] + f', "extra": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'


async def in_pieces(text):
    for start in range(0, len(text), 1000):
        yield text[start : start + 1000].encode()


@pytest.mark.parametrize("sent", [str, in_pieces])
async def test_a_body_over_the_limit_is_too_large(sqlite_server, sent):
    async def sign_up(size):
        return await sqlite_server.request(
            "POST", "/players", content=sent(padded(size, name="Ada"))
        )

    response = await sign_up(DEFAULTS.max_body_bytes + 1)
    assert refusal_of(response) == (413, "too_large", None)
    assert str(DEFAULTS.max_body_bytes) in response.json()["error"]["message"]
    assert (await sign_up(DEFAULTS.max_body_bytes)).status_code == 201


async def test_a_body_that_never_ends_is_too_slow(limited):
    server = await limited(request_timeout_s=1)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.http.base_url.port)
    writer.write(b"POST /api/v1/players HTTP/1.1\r\nHost: here\r\nContent-Length: 9\r\n\r\n{")
    answer = await reader.read()
    writer.close()
    assert answer.startswith(b"HTTP/1.1 408")
    assert b'"too_slow"' in answer


@on_both_socket_paths
@pytest.mark.parametrize("sent", [str, lambda text: [text[:2000], text[2000:]]])
async def test_a_message_over_the_limit_closes_its_socket(sqlite_server, sent):
    race = await sqlite_server.race(await sqlite_server.guests(1))
    socket = await sqlite_server.connect(race)
    await socket.raw.send(sent(padded(DEFAULTS.max_frame_bytes, type="hello")))
    await socket.next("state")
    await socket.raw.send(sent(padded(DEFAULTS.max_frame_bytes + 1, type="hello")))
    assert await socket.close_code() == 1009


async def test_a_body_nested_too_deep_is_a_bad_request(sqlite_server):
    async def sign_up(depth):
        return await sqlite_server.request("POST", "/players", content=nested(depth, name="Ada"))

    for depth in (DEFAULTS.max_nesting + 1, 8000):
        response = await sign_up(depth)
        assert refusal_of(response) == (400, "bad_request", None)
        assert "nested" in response.json()["error"]["message"]
    assert (await sign_up(DEFAULTS.max_nesting)).status_code == 201


@on_both_socket_paths
async def test_a_message_nested_too_deep_is_refused_and_the_socket_stays_open(sqlite_server):
    race = await sqlite_server.race(await sqlite_server.guests(1))
    socket = await sqlite_server.connect(race)
    for depth in (DEFAULTS.max_nesting + 1, 2000):
        await socket.raw.send(nested(depth, type="hello"))
        assert "nested" in (await socket.next("error"))["message"]
    await socket.raw.send(nested(DEFAULTS.max_nesting, type="hello"))
    assert (await socket.next("state", "error"))["type"] == "state"


async def test_brackets_inside_a_string_are_not_nesting(sqlite_server):
    name = '\\"' + "[" * 20
    assert (await sqlite_server.sign_up(name)).name == name
