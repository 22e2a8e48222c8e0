from datetime import UTC, datetime

import pytest

from rushdeck.features.tournaments.service import dealer
from rushdeck.features.tournaments.store.rounds import lacking_deals
from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import VARIANT
from tests.support.server import ManualClock
from tests.support.tournaments import LIVE, WINDOW, Event, after

SOON, LATER = "2026-03-10T19:00:00+01:00", "2026-03-10T18:09:59Z"
DAILY = {"every": "day", "time_zone": "Europe/Oslo"}


async def test_a_bad_schedule_is_refused_with_its_cause(sqlite_server):
    ada = await sqlite_server.sign_up()
    timed = {**LIVE, "opens_at": SOON}
    for cause, wrong in {
        "in the past": {"rounds": [{"opens_at": "2026-03-10T11:59:00Z"}]},
        "no time zone": {"rounds": [{"opens_at": "2026-03-11T12:00:00"}]},
        "more than a year": {"rounds": [{"opens_at": "9999-12-31T23:59:59-23:00"}]},
        "Rounds 1 and 2 overlap": {"rounds": [timed, {"opens_at": LATER}]},
        "is in the past": {"rounds": [{"opens_at": "0001-01-01T00:00:00+23:00"}]},
        "rounds[0].opens_at": {"rounds": [{"opens_at": "2026-03-11"}]},
        "Rounds 2 and 3 overlap": {"rounds": [timed, LIVE, {"opens_at": "2026-03-10T18:15:00Z"}]},
        "no known time zone": {"rounds": [timed], "repeat": {**DAILY, "time_zone": "../Oslo"}},
        "needs opens_at": {"repeat": DAILY},
        "those of the next time": {"rounds": [{**timed, "window_s": 86_401}], "repeat": DAILY},
        "must count": {"drop_worst": 1},
        "rounds: Expected": {"rounds": [LIVE] * 51},
        "cannot be empty": {"name": " "},
        "all of them visible": {"name": "Friday\u202e"},
    }.items():
        body = {"name": "Friday", "variant": VARIANT, "rounds": [LIVE], **wrong}
        response = await sqlite_server.request("POST", "/tournaments", ada, json=body)
        assert response.status_code == 400
        assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("local", "expected"),
    [
        ("19:00", ["28T18:00", "29T17:00", "30T17:00"]),
        ("02:30", ["28T01:30", "29T01:30", "30T00:30"]),  # Summer time skips 02:30 on the 29th.
    ],
)
async def test_a_repeat_keeps_its_local_time_into_summer(sqlite_url, start_server, local, expected):
    server = await start_server(sqlite_url, clock=ManualClock(datetime(2026, 3, 28, tzinfo=UTC)))
    rounds = [{**WINDOW, "opens_at": f"2026-03-28T{local}:00+01:00"}]
    event = await Event.make(server, rounds, repeat={**DAILY, "time_zone": "europe/oslo"})
    for moment in expected:
        opens_at = (await event.get())["opens_at"]
        assert opens_at == f"2026-03-{moment}:00Z"
        await event.pass_time(
            datetime.fromisoformat(opens_at).timestamp() - server.clock.now() / 1000
        )
        event.path = f"/tournaments/{(await event.get())['next']}"


async def test_a_repeat_passes_over_downtime_and_stops_when_nobody_comes(server):
    rounds = [{"window_s": 86_400, "opens_at": after(server, hours=1)}]
    event = await Event.make(server, rounds, repeat={**DAILY, "time_zone": "UTC"})

    async def editions(**params):
        listed = await server.get("/tournaments", event.organiser, mine=True, **params)
        return [(t["opens_at"][5:10], t["status"]) for t in listed["tournaments"]]

    await event.pass_time(3 * 86_400 + 7200)
    assert await editions() == [("03-13", "running"), ("03-14", "scheduled")]
    current = await server.get(f"/tournaments/{(await event.get())['current']}")
    assert (current["opens_at"][5:10], current["current"]) == ("03-13", None)
    await event.pass_time(86_400)
    assert (await event.get())["current"] == current["next"]
    for _ in range(14):
        await event.pass_time(86_400)
    assert (await editions(), (await event.get())["current"]) == ([], None)
    assert await editions(over=True, limit=1) == [("03-26", "finished")]


async def test_only_what_has_not_begun_can_be_changed(server):
    event = await Event.make(server, [LIVE, LIVE], ["Ada"])

    async def change(**body):
        return (await server.request("PATCH", event.path, event.organiser, json=body)).json()

    committed = (await event.get())["rounds"][0]["commitment"]
    assert (await change(rounds=[WINDOW, LIVE]))["rounds"][0]["commitment"] == committed
    assert (await change(variant="thieves-rush"))["rounds"][0]["commitment"] != committed
    await change(variant=VARIANT)
    await event.play_round(1, {"Ada": 1})
    for late in ({"variant": "thieves-rush"}, {"drop_worst": 1}, {"rounds": [], "first_round": 1}):
        assert (await change(**late))["error"]["code"] == "round_running"
    changed = await change(name="Saturday", rounds=[WINDOW, WINDOW], first_round=2)
    assert (changed["name"], [r["window_s"] for r in changed["rounds"]]) == ("Saturday", [3600] * 3)
    assert (await change(rounds=[]))["status"] == "finished"
    assert await event.table() == [(1, "Ada", 1000, [1000])]


async def test_a_player_makes_and_enters_only_so_many(sqlite_url, start_server):
    limits = Limits(max_tournaments_per_player=2, max_entries_per_player=1, tournaments_per_hour=4)
    server = await start_server(sqlite_url, limits=limits)
    first = await Event.make(server, [LIVE], ["Ada"], listed=True)
    second = await Event.make(server, [LIVE], organiser=first.organiser)
    assert [t["id"] for t in (await server.get("/tournaments"))["tournaments"]] == [first.id]
    assert await second.refused("join", first["Ada"]) == (429, "rate_limited")

    async def make_another():
        body = {"name": "More", "variant": VARIANT, "rounds": [LIVE]}
        return (await server.request("POST", "/tournaments", first.organiser, json=body)).text

    assert "2 unfinished tournaments" in await make_another()
    for event in (first, second):
        await event.do("cancel")
    assert '"scheduled"' in await make_another()
    assert "Too many new tournaments" in await make_another()


async def test_starting_editions_early_makes_no_more_than_the_limits_allow(
    sqlite_url, start_server
):
    server = await start_server(sqlite_url, limits=Limits(tournaments_per_hour=4))
    rounds = [{**WINDOW, "opens_at": after(server, hours=1)}]
    event = await Event.make(server, rounds, repeat=DAILY)
    first, event.path = event.path, f"/tournaments/{(await event.do('start'))['next']}"
    assert await event.refused("start") == (409, "round_running")

    await server.post(f"{first}/end-round", event.organiser)
    await event.do("start")
    event.path = f"/tournaments/{(await event.do('end-round'))['next']}"
    assert await event.refused("start") == (429, "rate_limited")


async def test_the_wait_for_an_organiser_is_counted_from_the_next_planned_round(sqlite_server):
    rounds = [WINDOW, {**LIVE, "opens_at": after(sqlite_server, days=100)}]
    event = await Event.make(sqlite_server, rounds)
    await event.pass_time(159 * 86_400)
    assert (await event.get())["status"] == "scheduled"
    await event.pass_time(86_400)
    assert (await event.get())["status"] == "cancelled"


async def test_rounds_are_dealt_in_the_order_that_they_became_next(server, monkeypatch):
    monkeypatch.setattr(dealer, "DEALS_PER_RUN", 0)  # As when the solver is behind.
    older = await Event.make(server, [LIVE] * 50, break_s=0)
    await older.pass_time(60)
    newer = await Event.make(server, [LIVE, LIVE])
    for event in (newer, older):
        await event.do("start")
        await event.pass_time(1)
    assert await server.db.read(lacking_deals, server.clock.now(), 2) == [newer.id, older.id]
