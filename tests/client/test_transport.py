import asyncio
import gzip

import pytest

from rushdeck.client import ApiError, BadAnswer, Client, Unreachable, transport
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import ErrorCode
from tests.support.api import eventually
from tests.support.programs import free_port
from tests.support.proxy import Proxy, answering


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
    async with answering(head, b"<html>") as url, Client(url) as client:
        with pytest.raises(BadAnswer, match=r"Rushdeck server|points to /there"):
            await client.variants()


async def test_an_answer_that_is_cut_off_is_asked_for_again():
    whole = b'{"variants": []}'
    async with answering(b"200 OK", whole[:5], whole) as url, Client(url) as client:
        assert await client.variants() == []


async def test_a_server_cannot_fill_the_memory_even_with_a_packed_answer(monkeypatch):
    monkeypatch.setattr(transport, "MAX_ANSWER_BYTES", 2**20)
    packed = gzip.compress(b" " * 2**21)
    async with answering(b"200 OK\r\nContent-Encoding: gzip", packed) as url, Client(url) as client:
        with pytest.raises(BadAnswer, match="over 1 MiB"):
            await client.variants()
        with pytest.raises(BadAnswer, match="over 1 MiB"):
            await anext(client.export_player("abc"))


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
