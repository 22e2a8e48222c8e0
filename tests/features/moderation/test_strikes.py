from rushdeck.app.wiring import create_admin
from tests.support.competition import VARIANT, play, standing, stock
from tests.support.operating import invoke


async def test_a_struck_winner_is_ranked_last_and_the_replay_still_verifies(server):
    await stock(server)
    players = [await server.sign_up(name) for name in ("Ada", "Bo", "Cy")]
    race = await server.race(players, variant=VARIANT)
    for player, cards in zip(players, (2, 1, 0), strict=True):
        await play(server, race, player, cards)
    admin, path = create_admin(server.db, server.clock), f"/races/{race['id']}"

    async def ranks_and_firsts():
        ranks = [seat["rank"] for seat in (await server.get(path))["seats"]]
        return ranks, [(await standing(server, player))["firsts"] for player in players]

    await admin.set_struck(race["id"], 0, True)
    assert await ranks_and_firsts() == ([3, 1, 2], [0, 1, 0])
    assert (await admin.rebuild.standings()).repaired == 0
    replay = await server.get(f"{path}/replay")
    assert [seat["rank"] for seat in replay["race"]["seats"]] == [1, 2, 3]
    verified = await invoke("verify", f"{server.url}/#/race/{race['id']}")
    rows = [line.split() for line in verified.output.splitlines() if "0:00." in line]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("1", "Bo", "resigned"), ("2", "Cy", "resigned"), ("3", "Ada", "struck"),
    ]  # fmt: skip
    assert verified.exit_code == 0

    await admin.set_struck(race["id"], 0, False)
    assert await ranks_and_firsts() == ([1, 2, 3], [1, 0, 0])
