import json

from rushdeck.features.tournaments.store import entrants
from rushdeck.infra.runtime import prices
from tests.support.competition import VARIANT, every_page, play
from tests.support.tournaments import LIVE, WINDOW, Event


async def listed(event, **params):
    path = f"{event.path}/entrants"
    found = await every_page(event.server, path, "entrants", event.organiser, limit=1, **params)
    return sorted(entrant["player"]["name"] for entrant in found)


async def test_with_approval_the_organiser_admits_each_entrant(server):
    event = await Event.make(server, [WINDOW], ["Ada", "Bo", "Cy"], approval=True)
    assert (await event.join("Ada"))["entry"]["status"] == "pending"
    assert await listed(event, status="pending") == ["Ada", "Bo", "Cy"]
    pending = f"{event.path}/entrants?status=pending"
    assert await server.refused("GET", pending, event["Ada"]) == (403, "forbidden")
    await event.do("start")
    assert await event.refused("rounds/1/attempt", event["Ada"]) == (403, "forbidden")

    for _ in range(2):
        await event.do("admit", player=event["Ada"].id)
        tournament = await event.do("kick", player=event["Bo"].id)
    assert (tournament["entrants"], tournament["pending"], await listed(event)) == (1, 1, ["Ada"])
    assert (await event.attempt("Ada", 1))["round"] == 1
    await server.post(f"{event.path}/withdraw", event["Bo"])
    assert await event.refused("join", event["Bo"]) == (403, "forbidden")
    assert await event.refused("admit", player="Cy") == (404, "not_found")


async def test_somebody_who_withdraws_or_is_kicked_is_not_waited_for(server):
    event = await Event.make(server, [LIVE, LIVE], ["Ada", "Bo", "Cy"])
    await server.post(f"{event.path}/withdraw", event["Cy"])
    await event.do("start")
    race = await event.attempt("Ada", 1)
    await event.do("kick", player=event["Bo"].id)  # In the countdown.
    await event.pass_time(10)
    await server.post(f"/races/{race['id']}/moves", event["Ada"], n=1, move="d")
    await server.post(f"{event.path}/withdraw", event["Ada"])
    await event.pass_time()
    assert await event.statuses() == ("running", ["finished", "scheduled"])
    assert [(e["points"], e["withdrawn"]) for e in await event.entries()] == [(1000, True)]

    await event.join("Ada")
    await event.play_round(2, {"Ada": 1})
    assert await event.table() == [(1, "Ada", 2000, [1000, 1000])]


async def test_a_full_tournament_says_so(sqlite_server, monkeypatch):
    monkeypatch.setattr(entrants, "MAX_ENTRANTS", 2)
    event = await Event.make(sqlite_server, [LIVE], ["Ada", "Bo"])
    assert await event.refused("join", await sqlite_server.sign_up()) == (409, "entry_closed")


async def test_a_deleted_organisers_words_go_and_a_begun_tournament_runs_to_its_end(server):
    event = await Event.make(server, [LIVE, WINDOW], ["Ada", "Bo"])
    unbegun = await Event.make(server, [LIVE], organiser=event.organiser)
    for _ in range(2):
        await event.do("announcements", text=" Good\nluck ")
    await event.play_round(1, {"Ada": 1, "Bo": 2})
    own = json.loads((await server.request("GET", "/me/export", event.organiser)).text)
    posted = [a["text"] for part in own["tournaments"] for a in part["announcements"]]
    assert (len(own["tournaments"]), posted) == (2, ["Good luck"])

    for who in (event.organiser, event["Bo"]):
        assert (await server.request("DELETE", "/me", who)).is_success
    event.organiser = event["Ada"]
    await event.pass_time(60)
    seen = await event.get()
    assert (seen["name"], seen["announcements"], seen["entrants"]) == ("Tournament", [], 1)
    assert await event.statuses() == ("running", ["finished", "running"])
    assert await event.table() == [(1, "Ada", 500, [500])]
    assert (await server.get(unbegun.path))["status"] == "cancelled"


async def test_a_clubs_tournaments_are_for_its_members_and_make_its_league(server):
    owner, ada, bo, outsider = await server.guests(4)
    club = await server.post("/clubs", owner, name="Night Owls")
    for who in (ada, bo):
        await server.post(f"/clubs/{club['id']}/join", who, invite_code=club["invite_code"])
    body = {"name": "Mine", "variant": VARIANT, "rounds": [LIVE], "club": club["id"]}
    assert await server.refused("POST", "/tournaments", ada, json=body) == (403, "forbidden")

    for cards in ({"Ada": 2, "Bo": 1}, {"Ada": 1}):
        event = await Event.make(server, [LIVE], organiser=owner, club=club["id"])
        event.players = {"Ada": ada, "Bo": bo}
        for name in cards:
            await event.join(name)
        await event.play_round(1, cards)
        await event.pass_time(25 * 86_400)
    for path in ("", "/entrants", "/standings", "/standings.csv", "/export"):
        for who in (None, outsider):
            assert await server.refused("GET", event.path + path, who) == (403, "forbidden")

    async def league(period):
        table = await server.get(f"/clubs/{club['id']}/standings", bo, period=period)
        return [
            (e["player"]["id"], e["points"], e["tournaments"], e["wins"]) for e in table["entries"]
        ]

    await server.request("DELETE", "/me", owner)
    assert await league("year") == await league("all") == [(ada.id, 2000, 2, 2), (bo.id, 500, 1, 0)]
    assert await league("2026-03") == [(ada.id, 1000, 1, 1), (bo.id, 500, 1, 0)]
    assert await league("month") == [(ada.id, 1000, 1, 1)]
    assert await league("2025") == []
    over = await every_page(
        server, "/tournaments", "tournaments", ada, club=club["id"], over=True, limit=1
    )
    assert [tournament["name"] for tournament in over] == ["Friday night"] * 2


async def test_those_who_have_withdrawn_count_towards_its_size_and_its_cost(
    sqlite_url, start_server, monkeypatch
):
    monkeypatch.setattr(entrants, "MAX_ENTRIES", 3)
    server = await start_server(sqlite_url)
    event = await Event.make(server, [WINDOW], ["Ada", "Bo", "Cy"])
    await event.do("start")
    for name, who in event.players.items():
        await event.attempt(name, 1)
        await server.post(f"{event.path}/withdraw", who)
    assert await event.refused("join", await server.sign_up()) == (409, "entry_closed")

    monkeypatch.setattr(prices, "ENTRANTS_RANKED_PER_UNIT", 0.001)
    assert len(await event.entries()) == 3
    assert await server.refused("GET", f"{event.path}/standings") == (429, "rate_limited")
    server.clock.advance(60)
    assert (await event.join("Ada"))["entrants"] == 1


async def test_nobody_has_to_stay_a_commentator(sqlite_server):
    server = sqlite_server
    event, voice = await Event.make(server, [LIVE]), await server.sign_up()
    naming = f"{event.path}/commentators/{voice.id}"

    async def theirs():
        return len((await server.get("/tournaments", voice, mine=True))["tournaments"])

    await server.request("PUT", naming, event.organiser)
    assert await theirs() == 1
    assert (await server.request("DELETE", naming, voice)).is_success
    assert await theirs() == 0
    await server.request("PUT", f"/me/blocks/{event.organiser.id}", voice)
    assert await server.refused("PUT", naming, event.organiser) == (403, "forbidden")


async def test_a_claim_at_a_table_ends_a_wait_but_no_game_that_holds_nobody_up(server):
    event = await Event.make(server, [LIVE], ["Ada", "Bo", "Cy"])
    await event.do("start")
    race = await event.attempt("Ada", 1)
    path = f"/races/{race['id']}"
    await server.pass_time(11)
    await play(server, race, event["Ada"], 1)
    for name in ("Bo", "Cy"):
        await server.post(f"{path}/moves", event[name], n=1, move="d")
    await server.pass_time(120)
    await server.post(f"{path}/moves", event["Cy"], n=2, move="d")
    assert await server.refused("POST", f"{path}/claim", event["Ada"]) == (409, "not_finished")
    await server.pass_time(120)
    assert (await server.post(f"{path}/claim", event["Ada"]))["status"] == "finished"

    profile = await server.get(f"/players/{event['Ada'].id}")
    assert {(v["games"], v["firsts"]) for v in profile["variants"] if v["games"]} == {(1, 0)}
