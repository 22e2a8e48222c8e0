import asyncio
import re

from rushdeck.rules import VARIANTS, commitment


def seated(race):
    return [(seat["seat"], seat["player"]["id"]) for seat in race["seats"]]


async def test_a_new_race_has_the_defaults_and_shows_no_card(server):
    ada = await server.sign_up()
    response = await server.request("POST", "/races", ada, json={"variant": "Thieves Rush"})
    race = response.json()
    assert response.status_code == 201
    assert (
        race.items()
        >= {
            "variant": "thieves-rush",
            "status": "waiting",
            "capacity": 2,
            "time_limit_s": 1800,
            "countdown_s": 3,
            "open": False,
            "rated": False,
            "custom_seed": False,
            "proven": False,
            "seed": None,
            "starts_at": None,
        }.items()
    )
    assert seated(race) == [(0, ada.id)]
    assert await server.get(f"/races/{race['id']}") == race
    assert await server.get(f"/races/{race['id']}/board", ada) == {"n": 0, "board": None}


async def test_the_seed_is_128_bits_that_match_the_commitment(server):
    ada = await server.sign_up()
    race = await server.race([ada])
    seed = (await server.post(f"/races/{race['id']}/resign", ada))["seed"]
    assert re.fullmatch("[0-9a-f]{32}", seed)
    assert commitment(VARIANTS["thieves-rush"], seed) == race["commitment"]


async def test_of_twenty_joins_at_once_for_three_seats_three_succeed(server):
    host, *others = await server.guests(21)
    race = await server.lobby([host], seats=4)
    joins = [server.request("POST", f"/races/{race['id']}/join", other) for other in others]
    answers = await asyncio.gather(*joins)
    assert [a.json()["error"]["code"] for a in answers if a.is_error] == ["race_full"] * 17
    assert [seat for seat, _ in seated(await server.get(f"/races/{race['id']}"))] == [0, 1, 2, 3]


async def test_asking_for_what_is_already_so_changes_nothing(server):
    ada, bo, stranger = await server.guests(3)
    path = f"/races/{(await server.lobby([ada, bo], countdown_s=3))['id']}"
    for who, action in [(bo, "join"), (ada, "ready"), (stranger, "leave"), (ada, "start")]:
        assert await server.post(f"{path}/{action}", who) == await server.post(
            f"{path}/{action}", who
        )
    await server.pass_time(3)
    resigned = await server.post(f"{path}/resign", ada)
    for action in ("resign", "join", "ready", "start"):
        assert await server.post(f"{path}/{action}", ada) == resigned


async def test_the_countdown_begins_when_all_are_ready_and_shuts_the_doors(server):
    ada, bo, late = await server.guests(3)
    race = await server.lobby([ada, bo], countdown_s=5, time_limit_s=60)
    path, socket = f"/races/{race['id']}", await server.socket(race, ada)
    assert (await server.post(f"{path}/ready", ada))["starts_at"] is None
    counting = await server.post(f"{path}/ready", bo)
    assert (counting["status"], counting["starts_at"], counting["ends_at"]) == (
        "waiting",
        "2026-03-10T12:00:05Z",
        "2026-03-10T12:01:05Z",
    )
    assert await server.refused("POST", f"{path}/join", late) == (409, "race_started")
    assert await server.refused("POST", f"{path}/leave", bo) == (409, "race_started")

    await server.pass_time(4.999)
    early = await socket.move(1, "d")
    assert (early["code"], early["board"], socket.state["board"]) == ("not_started", None, None)
    await server.pass_time(0.001)
    started = await socket.next("state")
    assert (started["race"]["status"], started["board"]["stock"]) == ("running", 64)
    versions = [m["race"]["version"] for m in socket.seen if m["type"] == "race"]
    assert versions == sorted(set(versions))


async def test_a_move_at_the_start_does_not_wait_for_a_sweep(server):
    ada = await server.sign_up()
    race = await server.race([ada], countdown_s=3)
    server.clock.advance(3)
    assert (await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d"))["at_ms"] == 0


async def test_the_lowest_seat_may_start_once_there_are_two(server):
    ada, bo, cy = await server.guests(3)
    path = f"/races/{(await server.lobby([ada], seats=4))['id']}"
    assert await server.refused("POST", f"{path}/start", ada) == (409, "not_enough_players")
    assert await server.refused("POST", f"{path}/resign", ada) == (409, "not_started")
    await server.post(f"{path}/join", bo)
    await server.post(f"{path}/join", cy)
    assert await server.refused("POST", f"{path}/start", bo) == (403, "forbidden")
    await server.post(f"{path}/leave", ada)
    race = await server.post(f"{path}/start", bo)
    assert (race["status"], seated(race)) == ("running", [(1, bo.id), (2, cy.id)])


async def test_practice_starts_alone(server):
    ada = await server.sign_up()
    race = await server.lobby([ada])
    assert (await server.post(f"/races/{race['id']}/start", ada))["status"] == "running"


async def test_a_socket_follows_its_player_into_and_out_of_a_seat(server):
    ada, bo, cy = await server.guests(3)
    race = await server.lobby([ada], seats=2)
    path, socket = f"/races/{race['id']}", await server.socket(race, bo)
    await server.post(f"{path}/join", bo)
    assert (socket.state["seat"], (await socket.next("state"))["seat"]) == (None, 1)
    await server.post(f"{path}/leave", bo)
    assert (await socket.next("state"))["seat"] is None

    await server.post(f"{path}/join", cy)
    await server.post(f"{path}/start", ada)
    assert (await socket.next("state"))["board"] is None
    await socket.send("move", n=1, move="d")
    assert (await socket.next("error"))["code"] == "not_seated"


async def test_a_lobby_that_is_empty_or_a_day_old_is_cancelled(server):
    ada, bo = await server.guests(2)
    emptied, idle = await server.lobby([ada], seats=2), await server.lobby([ada], seats=3)
    assert (await server.post(f"/races/{emptied['id']}/leave", ada))["status"] == "cancelled"
    assert await server.refused("POST", f"/races/{emptied['id']}/join", bo) == (
        409,
        "race_cancelled",
    )

    socket = await server.socket(idle)
    assert idle["closes_at"] == "2026-03-11T12:00:00Z"
    await server.pass_time(86_000)
    await server.post(f"/races/{idle['id']}/join", bo)
    await server.pass_time(399)
    assert (await server.get(f"/races/{idle['id']}"))["status"] == "waiting"
    await server.pass_time(1)
    cancelled = await socket.race_becomes("cancelled")
    assert (cancelled["seed"], cancelled["cancel_reason"]) == (None, "expired")


async def test_only_listed_races_are_listed_and_each_once(server):
    ada = await server.sign_up()
    await server.lobby([ada])
    waiting = {(await server.lobby([ada], listed=True))["id"] for _ in range(5)}
    server.clock.advance(1)
    running = await server.race([ada], listed=True)

    pages = [await server.get("/races", limit=2, status="", cursor="")]
    while pages[-1]["next"]:
        pages.append(await server.get("/races", limit=2, cursor=pages[-1]["next"]))
    ids = [race["id"] for page in pages for race in page["races"]]
    assert (len(pages), ids[0], sorted(ids[1:])) == (3, running["id"], sorted(waiting))
    assert await server.get("/races", status="running") == {"races": [running], "next": None}


async def test_a_rematch_seats_the_same_players_on_a_new_deal(server):
    ada, bo = await server.guests(2)
    race = await server.race([ada, bo], seed="known")
    path = f"/races/{race['id']}"
    await server.post(f"{path}/resign", ada)
    assert await server.refused("POST", f"{path}/rematch", ada) == (409, "not_finished")
    await server.post(f"{path}/resign", bo)

    answers = await asyncio.gather(
        *(server.request("POST", f"{path}/rematch", p) for p in (ada, bo))
    )
    assert sorted(answer.status_code for answer in answers) == [200, 201]
    again = await server.get(f"/races/{(await server.get(path, ada))['rematch']}")
    assert (again["status"], seated(again), again["custom_seed"]) == (
        "running",
        seated(race),
        False,
    )
    assert again["commitment"] != race["commitment"]
    assert (await server.get(path))["rematch"] is None


async def test_nobody_is_made_to_play_a_rematch(server):
    ada, bo, cy = players = await server.guests(3)
    race = await server.race(players, time_limit_s=10)
    await server.pass_time(10)
    again = await server.post(f"/races/{race['id']}/rematch", ada)
    path = f"/races/{again['id']}"
    assert await server.refused("POST", f"{path}/start", ada) == (409, "not_enough_players")
    await server.post(f"{path}/join", cy)
    started = await server.post(f"{path}/start", ada)
    assert [seat["player"]["id"] for seat in started["seats"]] == [ada.id, cy.id]
    assert await server.refused("POST", f"{path}/join", bo) == (409, "race_started")
