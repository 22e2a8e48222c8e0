from datetime import UTC, datetime, timedelta

from rushdeck.infra.runtime.limits import Limits
from tests.support.clubs import found
from tests.support.competition import VARIANT, play
from tests.support.operating import invoke
from tests.support.server import ManualClock
from tests.support.tournaments import LIVE, LIVE_COUNTDOWN_S, Event, after

DAILY = {"every": "day", "time_zone": "Europe/Oslo"}
FORBIDDEN = 403, "forbidden"


async def club_event(server, rounds, names, **settings):
    """Its organiser owns the club, and the named players have joined both."""
    owner, players = await server.sign_up(), {name: await server.sign_up(name) for name in names}
    club = await found(server, owner, *players.values())
    event = await Event.make(server, rounds, organiser=owner, club=club.id, **settings)
    event.players = players
    for name in names:
        await event.join(name)
    return club, event


async def set_role(server, club, owner, who, role):
    path = f"{club.path}/members/{who.id}"
    assert (await server.request("PUT", path, owner, json={"role": role})).is_success


async def test_a_private_daily_outlives_its_maker_and_adds_up_in_the_league(server):
    whole_day = {"opens_at": after(server), "window_s": 86_400}
    club, event = await club_event(server, [whole_day], ["Ada", "Bo"], repeat=DAILY)
    await server.request("DELETE", "/me", event.organiser)
    event.organiser = event["Ada"]

    for cards in ({"Ada": 2, "Bo": 1}, {"Bo": 1}, {"Ada": 1, "Bo": 2}):
        today, tomorrow = (await server.get("/tournaments", event["Bo"], club=club.id))[
            "tournaments"
        ]
        assert (today["status"], tomorrow["status"]) == ("running", "scheduled")
        event.path = f"/tournaments/{today['id']}"
        assert await event.refused("join", await server.sign_up()) == FORBIDDEN
        for name, placed in cards.items():
            await event.join(name)
            race = await event.attempt(name, 1)
            await event.pass_time(3)
            await play(server, race, event[name], placed)
        assert (await event.get())["rounds"][0]["seed"] is None
        await event.pass_time(86_400 - 3 * len(cards))
        assert (await event.get())["rounds"][0]["seed"]

    league = (await server.get(f"{club.path}/standings", event["Bo"]))["entries"]
    assert [(e["player"]["name"], e["points"], e["tournaments"], e["wins"]) for e in league] == [
        ("Bo", 2500, 3, 2),
        ("Ada", 1500, 2, 1),
    ]


async def test_leaving_a_club_is_withdrawing_from_its_tournaments(server):
    club, event = await club_event(server, [LIVE, LIVE], ["Ada", "Bo", "Cy"])
    await server.request("POST", f"{club.path}/leave", event["Cy"])
    await server.finish_tasks()
    await event.do("start")
    race = await event.attempt("Ada", 1)
    await event.pass_time(LIVE_COUNTDOWN_S)
    await play(server, race, event["Ada"], 1)
    await server.request("DELETE", f"{club.path}/members/{event['Bo'].id}", event.organiser)
    await server.finish_tasks()
    await event.pass_time()

    assert await event.statuses() == ("running", ["finished", "scheduled"])
    assert (await event.get())["entrants"] == 1
    standing = [(e["player"]["name"], e["withdrawn"]) for e in await event.entries()]
    assert standing == [("Ada", False), ("Bo", True)]


async def test_a_closed_clubs_tournaments_are_cancelled(server):
    whole_day = {"opens_at": after(server), "window_s": 86_400}
    club, event = await club_event(server, [whole_day], ["Ada"], repeat=DAILY)
    await server.request("POST", f"{club.path}/leave", event["Ada"])
    await server.request("DELETE", "/me", event.organiser)
    await server.finish_tasks()
    statuses = await server.db.read(
        lambda conn: conn.exec_driver_sql("SELECT status FROM tournaments").all()
    )
    assert statuses == [("cancelled",)] * 2


async def test_only_present_admins_organise_and_a_club_has_a_limit_of_its_own(
    database_url, start_server
):
    server = await start_server(database_url, limits=Limits(max_tournaments_per_player=1))
    owner, ada = await server.guests(2)
    club = await found(server, owner, ada)
    await set_role(server, club, owner, ada, "admin")
    event = await Event.make(server, [LIVE], organiser=ada, club=club.id)
    own = {"name": "More", "variant": VARIANT, "rounds": [LIVE]}
    assert await server.refused("POST", "/tournaments", ada, json=own) == (429, "rate_limited")
    another = await server.request("POST", "/tournaments", owner, json={**own, "club": club.id})
    assert "This club already has 1 unfinished" in another.text

    await set_role(server, club, owner, ada, "member")
    assert [(await event.get(who))["can_organise"] for who in (owner, ada)] == [True, False]
    assert await event.refused("cancel", ada) == FORBIDDEN
    await server.post("/tournaments", ada, **own)


async def test_a_clubs_admins_are_organisers_and_so_see_no_cards(sqlite_server):
    server = sqlite_server
    owner, admin, voice = await server.guests(3)
    club = await found(server, owner, admin, voice)
    await set_role(server, club, owner, admin, "admin")
    event = await Event.make(server, [LIVE], organiser=owner, club=club.id)
    naming = f"{event.path}/commentators"
    assert await server.refused("PUT", f"{naming}/{admin.id}", owner) == FORBIDDEN

    await server.request("PUT", f"{naming}/{voice.id}", owner)
    await server.get(f"{event.path}/commentary", voice)
    await set_role(server, club, owner, voice, "admin")
    assert await server.refused("GET", f"{event.path}/commentary", voice) == FORBIDDEN


async def test_pruning_takes_a_rounds_cancelled_table_and_leaves_the_results(
    database_url, start_server
):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=40))
    server = await start_server(database_url, clock=clock)
    club, event = await club_event(server, [LIVE, LIVE], ["Ada", "Bo"])
    await event.do("start")
    cancelled = await event.attempt("Ada", 1)
    await event.do("end-round")  # In the countdown.
    await event.play_round(2, {"Ada": 1, "Bo": 2})
    await server.request("POST", f"{club.path}/leave", event["Bo"])
    before = await event.entries()

    assert (await invoke("admin", "prune", "--database-url", database_url)).exit_code == 0
    assert await server.refused("GET", f"/races/{cancelled['id']}") == (404, "not_found")
    assert await event.entries() == before
    assert await event.table() == [(1, "Bo", 1000, [1000]), (2, "Ada", 500, [500])]
