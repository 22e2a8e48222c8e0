from sqlalchemy import func, select

from rushdeck.features.deals.tables import deal_pool
from tests.support.api import eventually
from tests.support.competition import DAY_S, VARIANT, attempt, enter_results, every_page, stock
from tests.support.moderation import new_moderator


async def test_the_overview_and_the_groups_count_what_is_there(server):
    await stock(server)
    mod = await new_moderator(server, "Mo")
    ada, bo, eve, gone = [await server.sign_up(name) for name in ("Ada", "Bo", "Eve", "Gone")]
    await attempt(server, ada)
    await server.pass_time(DAY_S)
    outcomes = [(5, 9000, False), (9, 1000, True)]
    await server.db.write(enter_results, outcomes, server.clock.now())
    await server.request("DELETE", "/me", gone)
    await server.request("PATCH", "/me", bo, json={"show_presence": False})
    await server.post("/reports", bo, player=ada.id, reason="Rude.")
    await server.post("/moderation/bans", mod, player=eve.id, reason="Rude.")
    await server.lobby([ada], seats=2)
    await server.socket(await server.race([bo]), bo)
    await server.inbox(bo)

    async def with_somebody_online():
        await server.pass_time(1)
        counts = await server.get("/moderation/overview", mod)
        return counts["online"] and counts

    counts = await eventually(with_somebody_online)
    pooled = select(func.count()).where(deal_pool.c.variant == VARIANT)
    pool = await server.db.read(lambda conn: conn.scalar(pooled))
    today = {"variant": VARIANT, "pool": pool, "races": 2, "daily_results": 2, "flagged": 1}
    assert today in counts.pop("variants")
    assert counts == {
        "players": 6, "online": 1, "banned": 1, "races_waiting": 1, "races_running": 1,
        "open_reports": 1, "open_evidence": 0,
    }  # fmt: skip
    for group, name, field in [
        ("online", "Bo", "online"),
        ("reported", "Ada", "open_reports"),
        ("flagged", "Entrant 1", "flagged"),
        ("banned", "Eve", "ban"),
        ("moderators", "Mo", "moderator"),
    ]:
        everybody = (await server.get("/moderation/players", mod))["players"]
        found = (await server.get("/moderation/players", mod, only=group))["players"]
        assert [record["player"]["name"] for record in found] == [name]
        assert [record for record in everybody if record[field]] == found


async def test_a_search_finds_any_part_of_a_name_and_puts_an_exact_match_first(server):
    mod, made = await new_moderator(server, "Mo"), {}
    for name in ("Ada", "Nevada", "100% Adam", "O’Hara"):
        server.clock.advance(1)
        made[name] = await server.sign_up(name)

    for typed, expected in [
        (" ADA ", ["Ada", "100% Adam", "Nevada"]),
        ("%", ["100% Adam"]),
        ("o'h", ["O’Hara"]),
        (made["Nevada"].id, ["Nevada"]),
        ("\x00", []),
    ]:
        found = await every_page(server, "/moderation/players", "players", mod, name=typed, limit=1)
        assert [record["player"]["name"] for record in found] == expected


async def test_a_players_results_include_unlisted_races_but_none_that_is_running(server):
    await stock(server)
    mod, ada = await new_moderator(server), await server.sign_up()
    daily, practice = await attempt(server, ada), await server.race([ada])
    await server.post(f"/races/{practice['id']}/resign", ada)
    await server.race([ada])
    path = f"/moderation/players/{ada.id}/results"
    results = await every_page(server, path, "results", mod, limit=1)
    assert [(r["race_id"], r["kind"]) for r in results] == [
        (practice["id"], "custom"),
        (daily["id"], "daily"),
    ]
