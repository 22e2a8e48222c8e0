import asyncio

import pytest

from rushdeck.client import ApiError, MoveRejected, play_bot, play_seat
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.protocol import GhostSource
from rushdeck.rules import parse_move


@pytest.mark.parametrize("variant", ["double-gold-rush", "thieves-rush"])
async def test_two_like_bots_race_to_a_tie_that_verifies(variant, sqlite_server, player):
    ada, bo = await player(sqlite_server.url, "Ada"), await player(sqlite_server.url, "Bo")
    race = await ada.create_race(variant, countdown_s=0, seed="example")
    await bo.join(race.id)
    async with ada.connect(race.id) as hers, bo.connect(race.id) as his:
        await asyncio.gather(play_bot(hers, "easy"), play_bot(his, "easy", speed=10_000))
        race = await hers.wait_for_finish()
    assert race.seats[0].foundation == race.seats[1].foundation > 0
    verify_replay(await ada.replay(race.id))


async def test_a_chooser_that_breaks_the_rules_hears_of_it(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race = await ada.create_race("thieves-rush", seats=1, countdown_s=0)
    async with ada.connect(race.id) as game:
        with pytest.raises(MoveRejected, match="no pass"):
            await play_seat(game, lambda board: "r")


async def test_an_authors_mistakes_are_named_and_leave_the_game_playable(sqlite_server, player):
    ada, bo = await player(sqlite_server.url, "Ada"), await player(sqlite_server.url, "Bo")
    race = await ada.create_race("thieves-rush", seats=1, countdown_s=0)
    line = iter("dd")

    async def awaitable(board):
        return "d"

    async with ada.connect(race.id) as game, bo.connect(race.id) as unseated:
        with pytest.raises(ApiError, match="Join, then connect"):
            await play_seat(unseated, lambda board: "d")
        with pytest.raises(TypeError, match="plain function"):
            await play_seat(game, awaitable)
        with pytest.raises(TypeError, match=r"A move is text, .* not Move"):
            await play_seat(game, lambda board: parse_move("d"))
        with pytest.raises(RuntimeError, match="ran out of moves"):
            await play_seat(game, lambda board: next(line))
        assert (await game.move("d")).n == 3


async def test_a_bot_whose_time_runs_out_while_it_thinks_just_stops(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    race = await ada.create_race("thieves-rush", seats=1, countdown_s=0, time_limit_s=10)
    loop = asyncio.get_running_loop()

    def ponder(board):
        asyncio.run_coroutine_threadsafe(sqlite_server.pass_time(10), loop).result()
        return "d"

    async with ada.connect(race.id) as game:
        await play_seat(game, ponder)
        assert (await game.wait_for_finish()).seats[0].status == "timed_out"


async def test_a_race_with_a_ghost_whose_time_ran_out_verifies(sqlite_server, player):
    ada = await player(sqlite_server.url, "Ada")
    first = await ada.create_race("thieves-rush", seats=1, countdown_s=0, time_limit_s=10)
    await ada.ready(first.id)
    await ada.move(first.id, 1, "d")
    await sqlite_server.pass_time(10)
    race = await ada.create_race("thieves-rush", countdown_s=0, ghost=GhostSource(first.id))
    async with ada.connect(race.id) as game:
        await play_seat(game, lambda board: None)
        await sqlite_server.pass_time(11)
        assert (await game.wait_for_finish()).seats[1].n == 2
    verify_replay(await ada.replay(race.id))
