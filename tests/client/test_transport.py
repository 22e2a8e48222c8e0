import asyncio

import pytest

from rushdeck.client import ApiError, BadAnswer, Client, Unreachable
from rushdeck.protocol import ErrorCode
from rushdeck.service.limits import Limits
from tests.support.api import eventually
from tests.support.programs import free_port
from tests.support.proxy import Proxy


async def test_a_refusal_carries_its_code_message_and_status(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    with pytest.raises(ApiError, match="There is no game 'spider'") as caught:
        await ada.create_race("spider")
    assert (caught.value.code, caught.value.status) == (ErrorCode.UNKNOWN_VARIANT, 400)


async def test_an_address_where_nothing_listens_fails_without_trying_again():
    async with Client(f"localhost:{free_port()}", patience_s=3600) as client:
        with pytest.raises(Unreachable, match="Cannot reach http://localhost"):
            await client.variants()
        with pytest.raises(Unreachable):
            await client.connect("abc").__aenter__()


@pytest.mark.parametrize("head", [b"200 OK", b"404 Not Found", b"301 Moved\r\nLocation: /there"])
async def test_another_kind_of_server_is_told_apart(head):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 " + head + b"\r\nContent-Length: 6\r\n\r\n<html>")
        writer.close()

    other = await asyncio.start_server(answer, "127.0.0.1", 0)
    async with other, Client(f"127.0.0.1:{other.sockets[0].getsockname()[1]}") as client:
        with pytest.raises(BadAnswer, match=r"Rushdeck server|points to /there"):
            await client.variants()


async def test_a_lost_answer_is_asked_for_again_only_where_that_is_harmless(sqlite_server, player):
    async def losing_the_answer(request, has_arrived):
        proxy.loses_answers = True
        answer = asyncio.ensure_future(request)
        await eventually(has_arrived)
        proxy.cut()
        return await answer

    async def listed():
        return (await sqlite_server.get("/races"))["races"]

    async def has_moved():
        return (await listed())[0]["seats"][0]["n"]

    async with Proxy(sqlite_server.url) as proxy:
        ada = await player(proxy.url, "Ada")
        creating = ada.create_race("thieves-rush", seats=1, countdown_s=0, listed=True)
        with pytest.raises(Unreachable):
            await losing_the_answer(creating, listed)
        (race,) = await listed()
        await ada.ready(race["id"])
        assert (await losing_the_answer(ada.move(race["id"], 1, "d"), has_moved)).n == 1


async def test_a_rate_limit_is_waited_out_if_the_patience_allows(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(request_burst=1))
    async with Client(server.url, patience_s=0) as hasty, Client(server.url) as patient:
        await hasty.variants()
        with pytest.raises(ApiError) as caught:
            await hasty.variants()
        assert (caught.value.code, caught.value.retry_after_s) == ("rate_limited", 1)
        asking = asyncio.ensure_future(patient.variants())

        async def was_refused():
            return patient.has_answered

        await eventually(was_refused)
        server.clock.advance(1)
        assert len(await asking) == 2


async def test_a_token_is_forgiven_its_spaces_and_refused_a_line_break(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    ada.token = f" {ada.token}\r\n"
    await ada.create_race("thieves-rush")
    ada.token = "a\r\nX-Other: b"
    with pytest.raises(ApiError, match="one word"):
        await ada.create_race("thieves-rush")
