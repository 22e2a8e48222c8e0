import asyncio

import msgspec

from rushdeck.features.deals.store import count_deals
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.protocol import Replay
from rushdeck.rules import VARIANTS, commitment
from tests.support.competition import BOARDS, VARIANT, play
from tests.support.tournaments import LIVE, LIVE_COUNTDOWN_S, WINDOW, Event, after


async def test_a_live_round_seats_everybody_forfeits_a_no_show_and_scores_itself(server):
    event = await Event.make(
        server, [{**LIVE, "opens_at": after(server, hours=2)}], ["Ada", "Bo", "Cy"]
    )
    assert await event.refused("rounds/1/attempt", event["Ada"]) == (409, "round_not_open")
    assert (await event.get())["rounds"][0]["commitment"] is None
    await event.pass_time(3600)
    committed = (await event.get())["rounds"][0]["commitment"]
    await event.pass_time(3600)

    race = await event.attempt("Ada", 1)
    assert (race["kind"], race["tournament_id"], race["round"]) == ("custom", event.id, 1)
    assert (race["starts_at"], len(race["seats"])) == ("2026-03-10T14:00:10Z", 3)
    await event.join("Di")
    assert await event.refused("rounds/1/attempt", event["Di"]) == (409, "round_not_open")
    await event.pass_time(LIVE_COUNTDOWN_S + 5)
    await play(server, race, event["Ada"], 2)
    await server.post(f"/races/{race['id']}/moves", event["Bo"], n=1, move="d")
    assert (await event.table())[:2] == [(1, "Ada", 1000, [1000]), (2, "Bo", 500, [500])]

    await event.pass_time(114)
    assert not any(s["ended_by"] for s in (await event.attempt("Cy", 1))["seats"])
    await event.pass_time(1)
    seats = {s["player"]["name"]: s for s in (await event.attempt("Cy", 1))["seats"]}
    assert (seats["Cy"]["status"], seats["Cy"]["ended_by"]) == ("resigned", "forfeit")
    assert seats["Bo"]["status"] == "playing"
    await server.post(f"/races/{race['id']}/resign", event["Bo"])
    await event.pass_time()

    assert await event.statuses() == ("finished", ["finished"])
    assert commitment(VARIANTS[VARIANT], (await event.get())["rounds"][0]["seed"]) == committed
    assert sorted(await event.table())[2:] == [(3, "Cy", 0, [0]), (3, "Di", 0, [])]
    assert await server.refused("POST", f"/races/{race['id']}/rematch", event["Ada"]) == (
        403,
        "forbidden",
    )


async def test_a_window_is_one_attempt_each_and_is_sealed_until_its_last_game_ends(server):
    event = await Event.make(server, [WINDOW], ["Ada", "Bo", "Cy"])
    await event.do("start")
    path = f"{event.path}/rounds/1/attempt"
    taps = await asyncio.gather(*(server.request("POST", path, event["Ada"]) for _ in range(4)))
    assert sorted(tap.status_code for tap in taps) == [200, 200, 200, 201]
    (first,) = {tap.json()["id"] for tap in taps}
    await event.pass_time(130)  # Nobody forfeits on their own clock.
    await play(server, {"id": first}, event["Ada"], 104)

    await event.pass_time(3600 - 131)
    last = await event.attempt("Bo", 1)
    await event.pass_time(300)
    assert await event.refused("rounds/1/attempt", event["Cy"]) == (409, "round_not_open")
    assert (await server.get(f"/races/{first}/replay", event["Ada"]))["seed"] is None
    assert await server.refused("GET", f"/races/{first}/replay", event["Bo"]) == (403, "sealed")
    await play(server, last, event["Bo"], 1)
    await event.pass_time()
    assert (await server.get(f"/races/{first}/replay"))["seed"]
    assert await event.table() == [
        (1, "Ada", 1000, [1000]),
        (2, "Bo", 500, [500]),
        (3, "Cy", 0, []),
    ]
    assert (await server.get(f"{BOARDS}/fastest"))["total"] == 0


async def test_a_late_attempt_ends_in_time_for_the_next_round(sqlite_server):
    server = sqlite_server
    rounds = [WINDOW, {**LIVE, "opens_at": after(server, seconds=3660)}]
    event = await Event.make(server, rounds, ["Ada"])
    await event.do("start")
    await event.pass_time(3590)
    assert (await event.attempt("Ada", 1))["ends_at"] == "2026-03-10T13:01:00Z"
    await event.pass_time(70)
    assert (await event.get())["rounds"][1]["starts_at"] == "2026-03-10T13:01:10Z"


async def test_ending_a_round_times_its_games_out_and_their_replays_verify(server):
    event = await Event.make(server, [LIVE, WINDOW], ["Ada", "Bo"], break_s=60)
    await event.do("start", round=1)
    assert await event.refused("start") == (409, "round_running")
    race = await event.attempt("Ada", 1)
    await event.pass_time(LIVE_COUNTDOWN_S + 20.5)
    await server.post(f"/races/{race['id']}/moves", event["Ada"], n=1, move="d")
    assert await server.refused("GET", f"{event.path}/export") == (403, "sealed")
    await event.do("end-round", round=1)

    (line,) = (await server.request("GET", f"{event.path}/export")).content.splitlines()
    verify_replay(replay := msgspec.json.decode(line, type=Replay))
    assert [seat.status for seat in replay.race.seats] == ["timed_out"] * 2
    await event.pass_time(59)
    assert await event.statuses() == ("running", ["finished", "scheduled"])
    await event.pass_time(1)
    for action in ("start", "end-round"):  # Second taps.
        await event.do(action, round=1)
    assert await event.statuses() == ("running", ["finished", "running"])


async def test_a_large_field_sits_at_small_tables_that_stay_sealed_together(sqlite_server):
    server = sqlite_server
    event = await Event.make(server, [LIVE], [f"Entrant {n}" for n in range(101)])
    await event.do("start")
    races = {name: await event.attempt(name, 1) for name in event.players}
    tables = {race["id"]: race for race in races.values()}.values()
    assert sorted(len(race["seats"]) for race in tables) == [1, 25, 25, 25, 25]
    assert len({(race["starts_at"], race["commitment"]) for race in tables}) == 1

    await event.pass_time(LIVE_COUNTDOWN_S)
    done = max(tables, key=lambda race: len(race["seats"]))
    for seat in done["seats"]:
        who = event[seat["player"]["name"]]
        ended = await server.post(f"/races/{done['id']}/resign", who)
    assert (ended["status"], ended["seed"]) == ("finished", None)
    assert await server.refused("GET", f"/races/{done['id']}/replay", who) == (403, "sealed")
    own = (await server.request("GET", "/me/export", who)).text.splitlines()
    assert msgspec.json.decode(own[-1])["replay"] is None


async def test_rounds_that_downtime_spans_pass_and_the_one_that_is_due_opens(
    database_url, start_server, server
):
    rounds = [
        {**round, "opens_at": after(server, hours=2 * n + 2)}
        for n, round in enumerate([LIVE, WINDOW, LIVE])
    ]
    event = await Event.make(server, rounds, ["Ada"])
    other = await start_server(database_url, clock=server.clock)
    server.clock.advance(6 * 3600 + 60)
    for _ in range(2):
        await asyncio.gather(server.run_jobs(), other.run_jobs())
    assert await event.statuses() == ("running", ["finished", "finished", "running"])
    assert (await event.attempt("Ada", 3))["starts_at"] == "2026-03-10T18:01:05Z"
    assert await event.table() == [(1, "Ada", 0, [0])]


async def test_a_cancelled_round_ends_its_games_and_is_not_scored(server):
    event = await Event.make(server, [LIVE, LIVE, LIVE], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 1})
    await event.do("start")
    for _ in range(2):
        await event.do("cancel")
    assert await event.statuses() == ("cancelled", ["finished", "cancelled", "cancelled"])
    assert (await event.attempt("Ada", 2))["status"] == "cancelled"
    assert await event.table() == [(1, "Ada", 1000, [1000]), (2, "Bo", 0, [0])]
    assert await event.refused("join", await server.sign_up()) == (409, "tournament_over")
    assert await server.get("/me/inbox", event["Ada"]) == {"races": [], "rounds": []}


async def test_one_that_is_never_started_is_cancelled(sqlite_server):
    event = await Event.make(sqlite_server, [LIVE])
    await event.pass_time(60 * 86_400)
    assert await event.statuses() == ("cancelled", ["cancelled"])


async def test_scheduling_leaves_half_of_the_pool(sqlite_server):
    server = sqlite_server
    event = await Event.make(server, [LIVE] * 50)
    held = (await server.db.read(count_deals))[VARIANT].total()
    server.services.pool.size = 2 * (held - 1)
    for _ in range(2):
        made = await server.post(
            "/tournaments", event.organiser, name="More", variant=VARIANT, rounds=[LIVE] * 50
        )
        assert [bool(round["commitment"]) for round in made["rounds"]] == [True] + [False] * 49
    assert (await server.db.read(count_deals))[VARIANT].total() == held - 1


async def test_an_inbox_has_the_round_that_is_next_or_open_until_it_is_played(server):
    event = await Event.make(server, [WINDOW, LIVE])
    event.players["Ada"] = ada = await server.sign_up("Ada")
    inbox = await server.inbox(ada)

    async def becomes(*expected):
        def has_them(message):
            return [(r["round"], r["is_open"], r["race_id"]) for r in message["rounds"]] == [
                *expected
            ]

        await inbox.next("inbox", where=has_them)
        assert has_them(await server.get("/me/inbox", ada))

    await event.join("Ada")
    await becomes((1, False, None))
    await event.do("start")
    await becomes((1, True, None), (2, False, None))
    race = await event.attempt("Ada", 1)
    await becomes((1, True, race["id"]), (2, False, None))
    await event.pass_time(3)
    await server.post(f"/races/{race['id']}/resign", ada)
    await becomes((2, False, None))
    await event.do("kick", player=ada.id)
    await becomes()


async def test_a_live_round_with_nobody_in_it_closes_when_it_ends(sqlite_server):
    event = await Event.make(sqlite_server, [LIVE])
    tournament = await event.do("start")
    (round,) = tournament["rounds"]
    assert (round["status"], round["closes_at"]) == ("finished", tournament["now"])


async def test_an_attempt_that_an_outage_swallowed_is_offered_again(server):
    event = await Event.make(server, [WINDOW], ["Ada"])
    await event.do("start")
    lost = await event.attempt("Ada", 1)
    server.clock.advance(700)
    await server.run_jobs()
    assert (await event.get(event["Ada"]))["games"] == []
    (offered,) = (await server.get("/me/inbox", event["Ada"]))["rounds"]
    assert (offered["is_open"], offered["race_id"]) == (True, None)
    assert (await event.attempt("Ada", 1))["id"] != lost["id"]
