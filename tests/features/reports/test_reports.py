import asyncio
import json

from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import attempt, every_page, stock
from tests.support.moderation import logged, new_moderator


async def report(server, reporter, accused, race=None, reason="Too fast."):
    body = {"player": accused.id, "race_id": race and race["id"], "reason": reason}
    return await server.request("POST", "/reports", reporter, json=body)


async def queue(server, moderator):
    reports = await every_page(server, "/moderation/reports", "reports", moderator, limit=1)
    return [(r["player"]["name"], r["race_id"], r["name"], r["count"]) for r in reports]


async def test_reports_of_one_thing_are_merged_and_a_second_tap_counts_once(server):
    await stock(server)
    moderator, eve = await new_moderator(server), await server.sign_up("Eve")
    race, reporters = await attempt(server, eve), await server.guests(12)
    answers = await asyncio.gather(*(report(server, who, eve, race) for who in reporters[:1] * 3))
    assert {(a.status_code, a.json()["id"]) for a in answers} == {(201, answers[0].json()["id"])}
    await report(server, reporters[0], eve)
    for reporter in reporters[1:]:
        await report(server, reporter, eve, race, reason=f"Said by\n{reporter.name}")

    assert await queue(server, moderator) == [
        ("Eve", race["id"], None, 12),
        ("Eve", None, "Eve", 1),
    ]
    (merged,) = (await server.get("/moderation/reports", moderator, race_id=race["id"]))["reports"]
    assert [each["reporter"]["id"] for each in merged["reasons"]] == [r.id for r in reporters[:10]]
    assert merged["reasons"][1]["reason"] == f"Said by {reporters[1].name}"


async def test_a_dismissed_report_is_opened_again_only_by_somebody_else(server):
    moderator, eve = await new_moderator(server), await server.sign_up("Eve")
    ada, bo, cy = await server.guests(3)
    await report(server, ada, eve)
    path = f"/moderation/reports/{(await report(server, bo, eve)).json()['id']}/dismiss"
    for _ in range(2):
        assert (await server.request("POST", path, moderator)).status_code == 204
    assert (await report(server, ada, eve)).status_code == 201
    assert await queue(server, moderator) == []
    assert await logged(server, moderator) == ["dismiss_report"]

    await report(server, cy, eve)
    await server.request("POST", path, moderator)  # From a page that is out of date.
    await server.request("PATCH", "/me", eve, json={"name": "Worse"})
    await report(server, ada, eve)
    assert await queue(server, moderator) == [
        ("Worse", None, "Eve", 1),
        ("Worse", None, "Worse", 1),
    ]


async def test_reports_are_limited_for_a_player_on_any_process_and_for_an_address(
    database_url, start_server
):
    limits = Limits(reports_per_hour=2, reports_per_address_per_hour=3)
    server = await start_server(database_url, limits=limits)
    other = await start_server(database_url, limits=limits, clock=server.clock)
    ada, bo, *accused = await server.guests(5)
    assert [(await report(server, ada, a)).status_code for a in accused] == [201, 201, 429]
    refused = await report(other, ada, accused[2])
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "3600")
    assert [(await report(server, bo, a)).status_code for a in accused[:2]] == [201, 429]
    server.clock.advance(3600)
    assert (await report(server, ada, accused[2])).status_code == 201


async def test_a_bad_report_is_refused_with_its_cause(server):
    ada, bo, cy = await server.guests(3)
    race = await server.race([bo])
    for change, status, cause in [
        ({"player": ada.id}, 400, "yourself"),
        ({"player": "\x00"}, 404, "no player"),
        ({"race_id": "\x00"}, 404, "no race"),
        ({"race_id": race["id"]}, 409, "finished"),
        ({"race_id": race["id"], "player": cy.id}, 404, "no seat"),
        ({"reason": " "}, 400, "empty"),
        ({"reason": "x" * 501}, 400, "500"),
        ({"reason": "\x1b[2J"}, 400, "visible"),
    ]:
        body = {"player": bo.id, "reason": "Rude."} | change
        refused = await server.request("POST", "/reports", ada, json=body)
        assert (refused.status_code, cause in refused.text) == (status, True), refused.text


async def test_reports_are_exported_to_their_author_and_go_with_either_account(server):
    moderator = await new_moderator(server)
    ada, bo, eve, fay = await server.guests(4)
    await report(server, ada, eve, reason="By Ada.")
    await report(server, bo, eve)
    await report(server, bo, fay)

    async def exported(who):
        return json.loads((await server.request("GET", "/me/export", who)).text.split("\n")[0])

    assert [own["reason"] for own in (await exported(ada))["reports"]] == ["By Ada."]
    assert ada.id not in json.dumps(await exported(eve))
    for leaver in (ada, fay):
        await server.request("DELETE", "/me", leaver)
    assert await queue(server, moderator) == [(eve.name, None, eve.name, 1)]
