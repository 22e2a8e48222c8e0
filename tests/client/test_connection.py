import asyncio

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from rushdeck.app import create_app
from rushdeck.client import ApiError, Client, Disconnected, MoveRejected, Unreachable, connection
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import CloseCode, ErrorCode, Moved, RaceChanged, State
from tests.support.api import eventually
from tests.support.competition import VARIANT, rated_guest, seek, stock
from tests.support.hosts import plain_uvicorn
from tests.support.programs import free_port
from tests.support.proxy import Proxy
from tests.support.scenes import service_key
from tests.support.server import running_server
from tests.support.vectors import line_ending_in

SEED, WINNING_LINE = line_ending_in("won")


async def practice(client, **options):
    race = await client.create_race("thieves-rush", seats=1, countdown_s=0, seed=SEED, **options)
    return (await client.ready(race.id)).id


async def logged_moves(client, race_id):
    replay = await client.replay(race_id)
    verify_replay(replay)
    return [event.move for event in replay.seats[0].events]


async def test_a_whole_line_sent_at_once_wins_while_a_rival_sees_the_progress(
    sqlite_server, player
):
    ada, bo = await player(sqlite_server.url, "Ada"), await player(sqlite_server.url, "Bo")
    race = await ada.create_race("thieves-rush", countdown_s=0, seed=SEED)
    await bo.join(race.id)
    async with ada.connect(race.id) as hers, bo.connect(race.id) as his:
        assert (hers.seat, his.seat, hers.board, hers.playing) == (0, 1, None, False)
        await asyncio.gather(hers.ready(), his.ready(), hers.wait_for_start())
        acks = await asyncio.gather(*map(hers.move, WINNING_LINE))
        assert [ack.n for ack in acks] == list(range(1, len(WINNING_LINE) + 1))
        assert (acks[-1].status, hers.playing) == ("won", False)
        await his.wait_until(lambda: his.race.seats[0].foundation == 104)
        await his.resign()
        assert [seat.rank for seat in (await hers.wait_for_finish()).seats] == [1, 2]


async def test_moves_whose_acks_were_lost_are_sent_again_and_stored_once(sqlite_server, player):
    async with Proxy(sqlite_server.url) as proxy:
        ada = await player(proxy.url, "Ada")
        race_id = await practice(ada)
        async with ada.connect(race_id) as game, Client(sqlite_server.url, ada.token) as direct:

            async def are_stored():
                return (await direct.board(race_id)).n == 30

            proxy.loses_answers = True
            answers = [game.move(move) for move in WINNING_LINE[:30]]
            await eventually(are_stored)
            assert not any(answer.done() for answer in answers)
            proxy.cut()
            answers += map(game.move, WINNING_LINE[30:])
            assert [ack.move for ack in await asyncio.gather(*answers)] == WINNING_LINE
        assert await logged_moves(ada, race_id) == WINNING_LINE


async def test_moves_made_while_the_server_is_down_are_played_once_it_is_back(sqlite_url, player):
    port = free_port()
    first = running_server(sqlite_url, port=port)
    ada = await player((await first.__aenter__()).url, "Ada")
    race_id = await practice(ada)
    async with ada.connect(race_id) as game:
        await asyncio.gather(*map(game.move, WINNING_LINE[:20]))
        await first.__aexit__(None, None, None)
        await game.wait_until(lambda: not game.connected)
        answers = asyncio.gather(*map(game.move, WINNING_LINE[20:]))
        async with running_server(sqlite_url, port=port):
            assert (await answers)[-1].status == "won"
            assert await logged_moves(ada, race_id) == WINNING_LINE


async def test_patience_runs_out_when_the_server_stays_away(sqlite_server, player):
    async with Proxy(sqlite_server.url) as proxy:
        ada = await player(proxy.url, "Ada", patience_s=0.3)
        connecting = ada.connect(await practice(ada))
        game = await connecting.__aenter__()
    with pytest.raises(Unreachable, match="Cannot reach"):
        await game.move("d")
    await connecting.__aexit__(None, None, None)


async def test_a_rejection_fails_the_moves_behind_it_and_play_goes_on(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id = await practice(ada)
    async with ada.connect(race_id) as game:
        first, illegal, behind = map(game.move, ["d", "r", "d"])
        assert (await first).n == 1
        for answer in (illegal, behind):
            with pytest.raises(MoveRejected, match="no pass") as caught:
                await answer
            assert (caught.value.code, caught.value.rejection.n) == (ErrorCode.ILLEGAL_MOVE, 2)
        game.move("D")
        await game.resign()
    assert await logged_moves(ada, race_id) == ["d", "d", "resign"]


async def test_after_moves_made_elsewhere_it_is_rejected_once_and_catches_up(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id = await practice(ada)
    async with ada.connect(race_id) as game:
        for n in (1, 2, 3):
            await ada.move(race_id, n, "d")
        with pytest.raises(MoveRejected) as caught:
            await game.move("w>f")
        assert (caught.value.code, game.n) == ("out_of_sequence", 3)
        assert (await game.move("d")).n == 4


async def test_rate_limited_moves_are_sent_again(
    sqlite_url, start_server, player, frames, monkeypatch
):
    monkeypatch.setattr(connection, "RESEND_PAUSE_S", 0.05)
    server = await start_server(sqlite_url, limits=Limits(message_burst=20))
    ada = await player(server.url, "Ada")
    async with ada.connect(await practice(ada)) as game:
        answers = asyncio.gather(*map(game.move, WINNING_LINE[:30]))
        await game.wait_until(lambda: any(m.get("code") == "rate_limited" for m, _ in frames))
        server.clock.advance(5)
        assert [ack.move for ack in await answers] == WINNING_LINE[:30]


async def test_a_socket_that_was_taken_over_does_not_fight_back(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id = await practice(ada)
    async with ada.connect(race_id) as first, ada.connect(race_id) as second:
        with pytest.raises(Disconnected) as caught:
            await first.wait_for_finish()
        assert caught.value.close_code is CloseCode.TAKEN_OVER
        assert (await second.move("d")).n == 1


async def test_a_spectator_follows_an_open_race_to_its_end_and_cannot_move(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id = await practice(ada, open=True)
    async with ada.connect(race_id) as game, ada.connect(race_id, watch=True) as watching:
        with pytest.raises(ApiError, match="spectator"):
            watching.move("d")
        ack = await game.move("d")
        await game.resign()
        messages = [message async for message in watching]
    assert (type(messages[0]), type(messages[-1])) == (State, RaceChanged)
    assert [e.move for m in messages if isinstance(m, Moved) for e in m.events] == ["d", "resign"]
    assert watching.boards[0].waste == ack.board.waste


@pytest.mark.parametrize("code", [CloseCode.UNAUTHORIZED, CloseCode.NO_SUCH_RACE])
async def test_a_wrong_token_or_race_fails_at_once(code, sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id = "nothing" if code is CloseCode.NO_SUCH_RACE else await practice(ada)
    ada.token = "wrong" if code is CloseCode.UNAUTHORIZED else ada.token
    with pytest.raises(Disconnected) as caught:
        await ada.connect(race_id).__aenter__()
    assert caught.value.close_code is code


async def test_a_read_only_tokens_moves_are_refused_and_it_goes_on_watching(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race_id, token = await practice(ada), await ada.create_token(scope="read")
    async with Client(sqlite_server.url, token) as reader, reader.connect(race_id) as overlay:
        for count in (3, 1):
            answers = await asyncio.gather(*map(overlay.move, "d" * count), return_exceptions=True)
            assert [answer.code for answer in answers] == ["forbidden"] * count
        await ada.move(race_id, 1, "d")
        await overlay.wait_until(lambda: overlay.n == 1)


async def test_a_socket_that_is_turned_away_gives_the_servers_own_words(sqlite_server, player):
    race_id = await practice(await player(sqlite_server.url, "Ada"))
    key = await service_key(sqlite_server)
    async with Client(sqlite_server.url, key.token) as client:
        with pytest.raises(ApiError) as over_http:
            await client.account()
        for opening in (client.connect(race_id).__aenter__(), anext(client.follow_inbox())):
            with pytest.raises(Disconnected) as caught:
                await opening
            assert str(caught.value) == over_http.value.message


async def test_a_host_that_forgot_the_lifespan_is_quoted():
    forgetful = Starlette(routes=[Mount("", create_app())])
    async with plain_uvicorn(forgetful) as url, Client(url, "rd_token", patience_s=0) as client:
        for opening in (client.connect("race").__aenter__(), anext(client.follow_inbox())):
            with pytest.raises(Unreachable, match="lifespan is not running"):
                await opening


async def test_waiting_in_a_lobby_that_is_cancelled_raises(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    async with ada.connect((await ada.create_race("thieves-rush")).id) as game:
        await sqlite_server.pass_time(86_400)
        with pytest.raises(ApiError) as caught:
            await game.wait_for_start()
    assert caught.value.code == "race_cancelled"


async def test_a_lobby_that_is_merged_into_another_is_followed_there(sqlite_server):
    await stock(sqlite_server)
    strong, weak = [await rated_guest(sqlite_server, rating) for rating in (1950, 1500)]
    kept = await seek(sqlite_server, strong)
    await sqlite_server.pass_time(1)
    async with Client(sqlite_server.url, weak.token) as client:
        left = await client.find_match(VARIANT)
        async with client.connect(left.id) as game:
            await sqlite_server.pass_time(20)
            await sqlite_server.pass_time(4)
            await game.wait_for_start()
            assert left.id != game.race.id == kept["id"]
            await game.resign()
            assert game.me.status == "resigned"


async def test_it_works_under_a_path_prefix_and_ignores_a_proxy_setting_on_loopback(
    sqlite_server, player, monkeypatch
):
    for name in ("http_proxy", "https_proxy", "all_proxy", "ws_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    async with Proxy(sqlite_server.url, prefix="/games/rush") as proxy:
        ada = await player(proxy.url + "/", "Ada")
        async with ada.connect(await practice(ada)) as game:
            assert (await game.move("d")).n == 1
