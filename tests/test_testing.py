"""`rushdeck.testing`, as a bot's author would use it."""

import httpx
import pytest

from rushdeck.client import ApiError, Client, play_seat
from rushdeck.infra.db.url import DatabaseError
from rushdeck.rules import VARIANTS, commitment
from rushdeck.testing import Server, practice_game
from tests.support.vectors import line_ending_in

WINNABLE, UNPROVEN = "example", "a"


async def test_a_bot_plays_the_chosen_deal():
    seed, line = line_ending_in("won", "thieves-rush")
    moves = iter(line)
    async with practice_game("thieves-rush", seed=seed) as game:
        await play_seat(game, lambda board: next(moves))
        assert (game.me.status, game.me.foundation) == ("won", 104)


async def test_every_kind_of_race_gets_the_chosen_deal():
    variant = "double-gold-rush"
    async with Server(seed=WINNABLE) as server, Client(server.url) as client:
        await client.sign_up("Ada")
        races = [
            await client.create_race(variant),
            await client.attempt_daily(variant),
            await client.find_match(variant),
        ]
        own = await client.create_race(variant, seed="its own")
    assert {race.commitment for race in races} == {commitment(VARIANTS[variant], WINNABLE)}
    assert own.commitment == commitment(VARIANTS[variant], "its own")


async def test_a_race_that_needs_a_proven_deal_says_so_if_the_chosen_one_is_not():
    async with Server(seed=UNPROVEN) as server, Client(server.url) as client:
        await client.sign_up("Ada")
        with pytest.raises(ApiError, match=f"no win for the seed '{UNPROVEN}'"):
            await client.find_match("thieves-rush")


def test_servers_are_apart_ignore_the_environment_and_leave_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("RUSHDECK_DATABASE_URL", f"sqlite:///{tmp_path}/precious.db")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with Server() as one, Server(max_body_bytes=5) as other, httpx.Client(trust_env=False) as http:
        answers = [http.post(f"{s.url}/api/v1/players", json={"name": "Ada"}) for s in (one, other)]
    assert [answer.status_code for answer in answers] == [201, 413]
    assert list(tmp_path.iterdir()) == []


def test_a_server_can_stop_as_soon_as_it_has_started():
    with Server() as server:
        pass
    with pytest.raises(httpx.ConnectError):
        httpx.get(server.url, trust_env=False)


def test_a_failure_to_start_is_raised_in_the_test(tmp_path):
    with pytest.raises(DatabaseError, match="folder"):
        Server(database_url=f"sqlite:///{tmp_path}/missing/games.db").__enter__()
    with pytest.raises(ValueError, match="only one of seed and pool_size"):
        Server(seed="example", pool_size=5)


def test_a_number_as_the_seed_and_a_missing_with_are_explained():
    with pytest.raises(TypeError, match="A seed is text, such as '42'"):
        Server(seed=42)
    with pytest.raises(RuntimeError, match="with Server"):
        Client(Server().url)
