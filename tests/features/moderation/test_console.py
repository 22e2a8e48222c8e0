"""What a moderator does, and what the audit log makes of it."""

import json

import pytest

from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.wiring import create_admin
from rushdeck.features.moderation.service.follow_ups import FollowUps
from rushdeck.infra.db.database import Unavailable
from rushdeck.protocol import Refusal
from tests.support.competition import DAILY, attempt, duel, names, rating, stock
from tests.support.moderation import logged, new_moderator, plant_evidence
from tests.support.scenes import Scene, read_token
from tests.support.tournaments import WINDOW, Event

BOARD = f"{DAILY}/today/leaderboard"
HOUR_S = 3600


@pytest.fixture
async def mod(server):
    await stock(server)
    return await new_moderator(server, "Mo")


async def strike(server, mod, race, seat=0):
    return await server.post(
        "/moderation/strikes", mod, race_id=race["id"], seat=seat, reason="A script."
    )


async def waiting(server, mod):
    counts = await server.get("/moderation/overview", mod)
    return counts["open_reports"], counts["open_evidence"]


async def test_a_strike_closes_its_case_and_can_be_undone(server, mod):
    ada, eve = await server.sign_up("Ada"), await server.sign_up("Eve")
    await attempt(server, ada, cards=1)
    race = await attempt(server, eve, cards=2)
    await plant_evidence(server, race)
    await server.post("/reports", ada, player=eve.id, race_id=race["id"], reason="Too fast.")
    await server.post("/reports", ada, player=eve.id, reason="Rude.")
    assert await waiting(server, mod) == (2, 1)

    for _ in range(2):
        assert (await strike(server, mod, race))["seats"][0]["struck"]
    await server.post("/reports", mod, player=eve.id, race_id=race["id"], reason="Too late.")
    assert (await names(server, BOARD), await waiting(server, mod)) == (["Ada"], (1, 0))
    for _ in range(2):
        await server.request("DELETE", f"/moderation/strikes/{race['id']}/0", mod)
    assert await names(server, BOARD) == ["Eve", "Ada"]
    by = {"id": mod.id, "name": "Mo", "bot": False}
    assert await logged(server, mod, "source", "moderator", "race_id", "seat", "reason") == [
        ("strike", "console", by, race["id"], 0, "A script."),
        ("unstrike", "console", by, race["id"], 0, None),
    ]


async def test_evidence_that_is_dismissed_can_still_be_read(server, mod):
    eve = await server.sign_up()
    race = await attempt(server, eve, cards=1)
    await plant_evidence(server, race)
    for _ in range(2):
        await server.request("POST", f"/moderation/evidence/{race['id']}/0/dismiss", mod)
    for query, count in (({}, 0), ({"reviewed": True}, 1), ({"player": eve.id}, 1)):
        assert len((await server.get("/moderation/evidence", mod, **query))["entries"]) == count
    assert await logged(server, mod) == ["dismiss_evidence"]


async def test_a_ban_tells_its_reason_and_ends_by_itself_once(
    server, mod, start_server, database_url
):
    other = await start_server(database_url, clock=server.clock)
    eve = await server.sign_up("Eve")
    await server.request("PUT", "/me/password", eve, json={"password": "correct horse"})
    await attempt(server, eve, cards=1)
    inbox = await server.inbox(eve)
    await server.post("/moderation/bans", mod, player=eve.id, reason="A script.", duration_s=HOUR_S)
    await server.pass_time(1)

    told = "This player is banned from the server until 2026-03-10 13:02 UTC. Reason: A script."
    assert (await inbox.next("error"))["message"] == told
    for refused in (
        await other.request("GET", "/me", eve),
        await other.request("POST", "/tokens", json={"name": "Eve", "password": "correct horse"}),
    ):
        assert refused.json()["error"] == {"code": "banned", "message": told}
    await server.pass_time(HOUR_S - 2)
    assert await names(server, BOARD) == []

    await server.pass_time(1)
    await other.run_jobs()
    assert (await other.get("/me", eve))["player"]["name"] == "Eve"
    assert await names(server, BOARD) == ["Eve"]
    assert await logged(server, mod, "source") == [("ban", "console"), ("unban", "server")]


async def test_a_ban_can_be_made_permanent_and_then_lifted(server, mod):
    ada, eve = await server.guests(2)
    race = await server.race([ada, eve])
    await server.post("/reports", ada, player=eve.id, reason="Rude.")
    await server.post("/moderation/bans", mod, player=eve.id, reason="Rude.", duration_s=60)
    assert (await server.get(f"/races/{race['id']}"))["seats"][1]["status"] == "resigned"
    assert await waiting(server, mod) == (1, 0)
    for _ in range(2):
        record = await server.post("/moderation/bans", mod, player=eve.id, reason="Very rude.")
    assert (record["ban"]["reason"], record["ban"]["ends_at"]) == ("Very rude.", None)
    await server.pass_time(120)
    assert await server.refused("GET", "/me", eve) == (403, "banned")
    assert await waiting(server, mod) == (0, 0)

    for _ in range(2):
        await server.request("DELETE", f"/moderation/bans/{eve.id}", mod)
    await server.get("/me", eve)
    assert await logged(server, mod) == ["ban", "ban", "unban"]


async def test_a_ban_for_good_sets_a_players_cases_aside_until_it_is_lifted(server, mod):
    ada, eve = await server.sign_up(), await server.sign_up("Eve")
    race = await attempt(server, eve, cards=1)
    await plant_evidence(server, race)
    await server.post("/reports", ada, player=eve.id, race_id=race["id"], reason="Too fast.")

    async def accused(cases, key, **query):
        page = await server.get(f"/moderation/{cases}", mod, **query)
        return [case["player"]["name"] for case in page[key]]

    async def queues():
        lists = await accused("reports", "reports"), await accused("evidence", "entries")
        assert tuple(map(len, lists)) == await waiting(server, mod)
        return lists

    await server.post("/moderation/bans", mod, player=eve.id, reason="A script.")
    await server.post("/reports", ada, player=eve.id, reason="Rude.")
    assert await queues() == ([], [])
    assert await accused("evidence", "entries", player=eve.id) == ["Eve"]
    await server.post("/moderation/bans", mod, player=eve.id, reason="A script.", duration_s=60)
    assert await queues() == (["Eve", "Eve"], ["Eve"])
    await server.post("/moderation/bans", mod, player=eve.id, reason="A script.")
    await server.request("DELETE", f"/moderation/bans/{eve.id}", mod)
    assert await queues() == (["Eve", "Eve"], ["Eve"])


async def test_a_rename_is_undone_with_the_logs_old_name(server, mod):
    ada, eve = await server.sign_up(), await server.sign_up("Turnip")
    await server.post("/reports", ada, player=eve.id, reason="Rude.")
    await server.post("/moderation/renames", mod, player=eve.id, name="Player X", reason="Rude.")
    assert await waiting(server, mod) == (0, 0)
    assert await server.refused("PATCH", "/me", eve, json={"name": "Turnip"}) == (400, "bad_name")
    ((_, old_name),) = await logged(server, mod, "old_name")
    await server.post("/moderation/renames", mod, player=eve.id, name=old_name, reason="It is not.")
    assert (await server.get("/me", eve))["player"]["name"] == "Turnip"


async def test_a_moderator_judges_no_case_of_their_own_and_bans_no_colleague(server, mod):
    colleague, race = await new_moderator(server), await attempt(server, mod, cards=1)
    await plant_evidence(server, race)
    report = await server.post("/reports", colleague, player=mod.id, reason="Rude.")
    await strike(server, colleague, race)
    for method, path, body in [
        ("DELETE", f"strikes/{race['id']}/0", None),
        ("POST", f"evidence/{race['id']}/0/dismiss", None),
        ("POST", f"reports/{report['id']}/dismiss", None),
        ("POST", "bans", {"player": colleague.id, "reason": "Revenge."}),
        ("POST", "renames", {"player": colleague.id, "name": "Fool", "reason": "Revenge."}),
    ]:
        refusal = await server.refused(method, f"/moderation/{path}", mod, json=body)
        assert refusal == (403, "forbidden"), path
    assert await logged(server, mod) == ["strike"]


async def test_an_organiser_cannot_undo_a_strike_that_a_moderator_has_confirmed(server, mod):
    event = await Event.make(server, [WINDOW], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 2, "Bo": 1})
    result = {"player": event["Ada"].id, "round": 1}
    await event.do("strike", **result)
    await strike(server, mod, await event.attempt("Ada", 1))
    assert await event.refused("strike", **result, struck=False) == (403, "forbidden")
    assert await logged(server, mod) == ["strike"]


async def test_a_follow_up_that_was_cut_short_is_taken_over(server, mod, monkeypatch):
    ada, eve = await server.guests(2)
    race = await duel(server, eve, ada)

    async def fail(*_):
        raise Unavailable

    with monkeypatch.context() as outage:
        outage.setattr(FollowUps, "run", fail)
        await strike(server, mod, race)
    await server.pass_time(299)
    assert (await rating(server, ada))["races"] == 1
    await server.pass_time(1)
    assert await rating(server, ada) is None


async def test_the_log_is_exported_to_its_subject_and_loses_their_text_when_they_go(server, mod):
    eve = await server.sign_up("Turnip")
    await server.post("/moderation/renames", mod, player=eve.id, name="Eve", reason="Rude.")
    export = (await server.request("GET", "/me/export", eve)).text.split("\n")[0]
    assert [action["reason"] for action in json.loads(export)["actions"]] == ["Rude."]
    assert mod.id not in export

    await server.request("DELETE", "/me", eve)
    assert await logged(server, mod, "reason", "old_name", "new_name") == [
        ("rename", None, None, None)
    ]


async def test_a_moderator_has_a_password_and_is_one_until_revoked(sqlite_server):
    server, admin = sqlite_server, create_admin(sqlite_server.db, sqlite_server.clock)
    guest, mod = await server.sign_up(), await new_moderator(server)
    with pytest.raises(Refusal, match="needs a password"):
        await admin.set_moderator(guest, True)
    assert [(await server.get("/me", who))["moderator"] for who in (guest, mod)] == [False, True]
    await admin.set_moderator(mod, False)
    assert not (await server.get("/me", mod))["moderator"]
    assert await server.refused("POST", "/moderation/strikes", mod, json={}) == (403, "forbidden")


async def test_a_moderators_read_only_token_is_refused_on_every_moderation_route(sqlite_server):
    scene = await Scene.set(sqlite_server, "reported")
    mod = await new_moderator(sqlite_server)
    reader = await read_token(sqlite_server, mod)
    for operation in (o for o in OPERATIONS if "/moderation/" in o.path):
        path = operation.path.removeprefix("/api/v1").format(**scene.path_parts)
        body = scene.body(operation.name)
        refusal = await sqlite_server.refused(operation.method, path, reader, json=body)
        assert refusal == (403, "forbidden"), path
    assert await logged(sqlite_server, mod) == []
