"""The server, in this process, is given more games. The commands run in others, and lack them."""

from dataclasses import replace

import pytest
from sqlalchemy import insert

from rushdeck.client import Client, UnsupportedVariant
from rushdeck.features.deals.tables import deal_pool
from rushdeck.infra.runtime.limits import Limits
from rushdeck.rules import VARIANTS
from rushdeck.rules.variants import THIEVES_RUSH
from rushdeck.solver.proving import first_proven
from tests.cli.running import running
from tests.support import competition
from tests.support.process import RUSHDECK
from tests.support.subprocesses import rushdeck
from tests.support.tournaments import WINDOW, Event

NEW = replace(
    THIEVES_RUSH,
    id="river-rush",
    name="River \x1b[2JRush",
    pile_sizes=(3,) * 10,
    building="alternate_colours",
    draws=(2, 1),
)
ALIEN = replace(THIEVES_RUSH, id="alien-rush", name="Alien Rush", building="any_suit")
REFUSAL = "Error: This version of Rushdeck cannot play alien-rush. Upgrade it.\n"


@pytest.fixture
async def server(sqlite_url, start_server, monkeypatch):
    server = await start_server(sqlite_url, limits=Limits().without_rates())
    for variant in (NEW, ALIEN):
        monkeypatch.setitem(VARIANTS, variant.id, variant)
    proven = first_proven(NEW, list("abcdef"))
    deal = {"seed": proven.seed, "solution": " ".join(move.text for move in proven.solution)}
    rows = [{"variant": v.id, "difficulty": "easy", **deal} for v in (NEW, ALIEN)] * 3
    await server.db.write(lambda conn: conn.execute(insert(deal_pool), rows).close())
    return server


@pytest.fixture
def env(server, tmp_path):
    return {"RUSHDECK_SERVER": server.url, "RUSHDECK_CONFIG_DIR": str(tmp_path / "config")}


async def test_a_new_game_is_played_and_its_link_verified(server, env):
    code, out, _ = await rushdeck("play", "--variant", "River Rush", stdin=b"d\nresign\n", env=env)
    assert code == 0
    assert "River \ufffd[2JRush" in out
    assert "72 cards, pass 1 of 2" in out
    link = out.splitlines()[0].rpartition(" ")[2]
    code, out, _ = await rushdeck("verify", link)
    assert code == 0
    assert "by the rules that the server gives" in out
    assert "river-rush, 1 seat, 2 events." in out

    saved = await server.request("GET", f"/races/{link.rpartition('/')[2]}/replay")
    code, _, err = await rushdeck("verify", "-", stdin=saved.content)
    assert code == 1
    assert "knows no game 'river-rush'. Upgrade it, or give a link" in err


async def test_a_bot_plays_a_challenge_to_a_new_game_and_declines_an_alien_one(server, env):
    accept = ("bot", "--accept", "--name", "Robo", "--speed", "0")
    challenge = ("play", "--challenge", "Robo", "--variant", NEW.id)
    async with running(*RUSHDECK, *accept, env=env) as bot:
        await bot.says("Robo is online")
        async with running(*RUSHDECK, *challenge, env=env) as player:
            await player.says("Starting in")
            await server.pass_time(3)
            await bot.says(r"Played, and placed [1-9]\d+ cards")
        robo = (await server.get("/players", name="Robo"))["players"][0]["id"]
        await server.lobby([await server.sign_up()], seats=2, variant=ALIEN.id, invite=[robo])
        await bot.says("Declined, since this version cannot play alien-rush")


async def test_a_tournament_and_a_day_of_a_new_game_are_verified(server):
    event = await Event.make(server, [WINDOW], ["Ada"], variant=NEW.id)
    await event.play_round(1, {"Ada": 5})
    attempt = await server.post(f"/daily/{NEW.id}/today/attempt", event["Ada"])
    await server.pass_time(competition.COUNTDOWN_S)
    await competition.play(server, attempt, event["Ada"], 5)
    await server.pass_time(competition.DAY_S)
    for page in (f"tournament/{event.id}", f"daily/{NEW.id}/{attempt['day']}"):
        code, out, err = await rushdeck("verify", f"{server.url}/#/{page}")
        assert (code, err) == (0, "")
        assert out.endswith(" 1 row.\n")


async def test_an_alien_game_is_refused_before_it_costs_an_attempt_a_seat_or_an_entry(server, env):
    ada, host = await server.guests(2)
    lobby = await server.lobby([host], seats=2, variant=ALIEN.id)
    event = await Event.make(server, [WINDOW], variant=ALIEN.id)
    for arguments in (
        ("play", "--token", ada.token, "--daily", "--variant", ALIEN.id),
        ("play", "--token", ada.token, f"{server.url}/#/tournament/{event.id}"),
        ("bot", lobby["id"]),
    ):
        assert await rushdeck(*arguments, env=env) == (1, "", REFUSAL)
    assert (await server.get("/me/inbox", ada))["races"] == []
    assert (await event.get())["entrants"] == 0
    assert len((await server.get(f"/races/{lobby['id']}"))["seats"]) == 1


@pytest.mark.parametrize(
    "change",
    [{"pile_sizes": (4,) * 12}, {"pile_sizes": (11,) * 10}, {"draws": ()}, {"face_up": "none"}],
    ids=str,
)
async def test_rules_that_do_not_fit_spoil_no_other_game(sqlite_server, monkeypatch, change):
    monkeypatch.setitem(VARIANTS, "odd", replace(THIEVES_RUSH, id="odd", **change))
    async with Client(sqlite_server.url) as client:
        with pytest.raises(UnsupportedVariant):
            await client.rules("odd")
        assert (await client.rules("Thieves Rush")).pile_sizes == THIEVES_RUSH.pile_sizes
