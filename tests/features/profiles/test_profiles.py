from tests.support.competition import (
    VARIANT,
    attempt,
    duel,
    every_page,
    standing,
    stock,
)


async def test_a_profile_counts_finished_games_by_variant(server):
    await stock(server)
    ada, bob = await server.guests(2)
    won = await attempt(server, ada, cards=104, seconds=200)
    await duel(server, ada, bob)
    await duel(server, bob, ada)
    await server.race([ada], variant=VARIANT)

    played = await standing(server, ada)
    assert (played["games"], played["wins"], played["firsts"]) == (3, 1, 1)
    best = {"time_ms": 200_000, "race_id": won["id"], "seat": 0, "flagged": False, "sealed": True}
    assert played["best_time"] == best
    assert (played["streak"], played["rating"]["races"]) == ({"current": 1, "best": 1}, 2)
    assert (await server.get(f"/players/{ada.id}"))["variants"][1] == {
        "variant": "thieves-rush",
        "games": 0,
        "wins": 0,
        "firsts": 0,
        "best_time": None,
        "streak": {"current": 0, "best": 0},
        "rating": None,
    }


async def test_others_see_only_finished_races_that_were_public(server):
    await stock(server)
    ada, bob = await server.guests(2)
    private = await server.race([ada], variant=VARIANT)
    listed = await server.race([ada], listed=True)
    for race in (private, listed):
        await server.post(f"/races/{race['id']}/resign", ada)
    match, daily = await duel(server, ada, bob), await attempt(server, ada)
    running = await server.race([ada], variant=VARIANT, listed=True)
    await server.post("/races", bob, variant=VARIANT, ghost={"race_id": match["id"], "seat": 0})

    async def history(who, **params):
        races = await every_page(
            server, f"/players/{ada.id}/races", "races", who, limit=2, **params
        )
        assert not any(race["seed"] for race in races if race["kind"] == "daily")
        return [race["id"] for race in races]

    assert await history(ada) == [race["id"] for race in (running, daily, match, listed, private)]
    assert await history(bob) == await history(None) == [daily["id"], match["id"], listed["id"]]
    assert await history(None, variant="Thieves Rush") == [listed["id"]]


async def test_a_bad_player_variant_or_cursor_is_named(server):
    ada = await server.sign_up()
    for path, refusal in {
        "/players/%00": (404, "not_found"),
        f"/players/{'a' * 20}/races": (404, "not_found"),
        f"/players/{ada.id}/races?cursor=x": (400, "bad_cursor"),
        f"/players/{ada.id}/races?variant=spider": (400, "unknown_variant"),
        f"/players/{ada.id}/ratings/{VARIANT}?cursor=x": (400, "bad_cursor"),
    }.items():
        assert await server.refused("GET", path) == refusal, path
