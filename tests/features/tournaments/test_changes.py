"""Changes to a tournament that has begun, by its organiser or the operator."""

import pytest

from rushdeck.app.wiring import create_admin
from tests.support.clubs import found
from tests.support.tournaments import LIVE, WINDOW, Event, after


async def change(event, **body):
    response = await event.server.request("PATCH", event.path, event.organiser, json=body)
    assert response.is_success, response.text
    return response.json()


@pytest.mark.parametrize("how", ["break", "rounds", "deletion"])
async def test_a_break_that_has_already_passed_skips_no_round(sqlite_server, how):
    server = sqlite_server
    second = {**LIVE, "opens_at": after(server, days=1)} if how == "rounds" else LIVE
    break_s = 60 if how == "rounds" else None
    event = await Event.make(server, [LIVE, second, LIVE], ["Ada"], break_s=break_s)
    await event.play_round(1, {"Ada": 1})
    await event.pass_time(7200)
    if how == "deletion":
        await server.request("DELETE", "/me", event.organiser)
        event.organiser = event["Ada"]
        await event.pass_time(60)
    else:
        await change(event, **({"break_s": 60} if how == "break" else {"rounds": [LIVE, LIVE]}))
        await event.pass_time()
    assert await event.statuses() == ("running", ["finished", "running", "scheduled"])
    assert (await event.attempt("Ada", 2))["status"] == "waiting"


async def test_a_late_start_that_overlaps_the_next_round_stops_no_other_change(sqlite_server):
    rounds = [WINDOW, {**LIVE, "opens_at": after(sqlite_server, minutes=30)}]
    event = await Event.make(sqlite_server, rounds)
    await event.do("start")
    assert (await change(event, name="Saturday", approval=True))["name"] == "Saturday"
    again = await sqlite_server.request(
        "PATCH", event.path, event.organiser, json={"rounds": rounds[1:]}
    )
    assert "Rounds 1 and 2 overlap" in again.text


async def test_a_kick_can_be_undone_after_a_cut_and_after_the_end(server):
    event = await Event.make(server, [{**LIVE, "qualify": 1}, LIVE], ["Ada", "Bo", "Cy"])

    async def out_after():
        return [(e["player"]["name"], e["out_after"]) for e in await event.entries()]

    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 1})
    await event.do("kick", player=event["Ada"].id)
    assert await out_after() == [("Bo", None), ("Cy", 1)]
    await event.do("admit", player=event["Ada"].id)
    assert await out_after() == [("Ada", None), ("Bo", 1), ("Cy", 1)]

    await event.do("kick", player=event["Ada"].id)
    await event.play_round(2, {"Bo": 1})
    await event.do("admit", player=event["Ada"].id)
    assert await out_after() == [("Bo", None), ("Ada", 1), ("Cy", 1)]


async def test_somebody_who_was_banned_during_a_cut_does_not_get_past_it(server):
    event = await Event.make(server, [{**WINDOW, "qualify": 1}, WINDOW], ["Ada", "Bo"])
    admin = create_admin(server.db, server.clock)
    bo = await admin.find("Bo")
    await event.do("start")
    await event.attempt("Bo", 1)
    await admin.set_banned(bo, True)
    await event.play_round(1, {"Ada": 1})
    await event.do("start")
    await admin.set_banned(bo, False)
    assert await event.refused("join", event["Bo"]) == (409, "entry_closed")
    assert await event.refused("rounds/2/attempt", event["Bo"]) == (403, "forbidden")


async def test_a_win_passes_on_when_its_winner_is_banned_or_deleted(server):
    ada, bo = await server.sign_up("Ada"), await server.sign_up("Bo")
    club, admin = await found(server, bo, ada), create_admin(server.db, server.clock)
    event = await Event.make(server, [LIVE], organiser=bo, club=club.id)
    event.players = {"Ada": ada, "Bo": bo}
    for name in event.players:
        await event.join(name)
    await event.play_round(1, {"Ada": 2, "Bo": 1})

    async def wins():
        await event.pass_time()
        league = await server.get(f"{club.path}/standings", bo)
        assert not (await admin.rebuild.tournaments()).repaired
        return [(entry["player"]["name"], entry["wins"]) for entry in league["entries"]]

    await admin.set_banned(await admin.find(ada.id), True)
    assert await wins() == [("Bo", 1)]
    await admin.set_banned(await admin.find(ada.id), False)
    assert await wins() == [("Ada", 1), ("Bo", 0)]
    await server.request("DELETE", "/me", ada)
    assert await wins() == [("Bo", 1)]


async def test_a_banned_organisers_tournaments_and_announcements_are_not_shown(server):
    event = await Event.make(server, [LIVE], ["Ada"], listed=True)
    await event.do("announcements", text="Something vile")
    await event.play_round(1, {"Ada": 1})
    admin = create_admin(server.db, server.clock)

    async def shown():
        listed = await server.get("/tournaments", over=True)
        return len(listed["tournaments"]), len((await event.get(event["Ada"]))["announcements"])

    assert await shown() == (1, 1)
    await admin.set_banned(await admin.find(event.organiser.id), True)
    assert await shown() == (0, 0)


async def test_an_organiser_cannot_lift_the_operators_strike(server):
    event = await Event.make(server, [WINDOW], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 2, "Bo": 1})
    admin, result = create_admin(server.db, server.clock), {"player": event["Ada"].id, "round": 1}
    await event.do("strike", **result)
    await admin.set_struck((await event.attempt("Ada", 1))["id"], None, True)
    await event.do("strike", **result)
    assert await event.refused("strike", **result, struck=False) == (403, "forbidden")
    assert await event.table() == [(1, "Bo", 1000, [1000]), (2, "Ada", 0, [0])]
