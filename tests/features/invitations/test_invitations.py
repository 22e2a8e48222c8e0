import asyncio

from sqlalchemy import insert

from rushdeck.features.races.tables import departures
from rushdeck.infra.runtime.limits import Limits
from tests.support.operating import invoke
from tests.support.presence import MOMENT_S, act, departed, finished_race, inbox_of, look, refusal

NEW = {"variant": "thieves-rush", "seats": 3}


async def test_a_reserved_seat_is_its_players_until_they_accept_or_decline(server):
    ada, bo, cy, stranger = await server.guests(4)
    race = await server.lobby([ada], seats=3, invite=[bo.id, cy.id, bo.id])
    assert (race["host"], [seat["invited"] for seat in race["seats"]]) == (0, [False, True, True])
    assert await server.refused("POST", f"/races/{race['id']}/join", stranger) == (409, "race_full")
    assert not (await act(server, race, bo, "join"))["seats"][1]["invited"]
    declined = await act(server, race, cy, "decline")
    assert declined == await act(server, race, cy, "decline")
    assert departed(declined) == departed(await look(server, race, ada)) == [(cy.id, "declined")]
    assert departed(await look(server, race, stranger)) == []
    assert await inbox_of(server, cy) == []
    assert departed(await act(server, race, cy, "join")) == []


async def test_a_socket_shows_each_viewer_only_the_departures_that_they_may_know(sqlite_server):
    server = sqlite_server
    ada, bo, cy = players = await server.guests(3)
    race = await server.lobby([ada], seats=3, invite=[bo.id, cy.id])
    await act(server, race, cy, "decline")
    sockets = [await server.socket(race, who) for who in (None, *players)]
    await act(server, race, ada, "kick", seat=1)
    seen = [departed((await socket.next("race"))["race"]) for socket in sockets]
    declined, uninvited = (cy.id, "declined"), (bo.id, "uninvited")
    assert seen == [[], [declined, uninvited], [uninvited], [declined]]
    again = await server.request("POST", f"/races/{race['id']}/join", bo)
    assert again.json()["error"]["message"] == "Your invitation to this race was withdrawn."


async def test_of_an_accept_and_a_decline_at_once_one_wins_whole(server):
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2, invite=[bo.id])
    path = f"/races/{race['id']}"
    await asyncio.gather(*(server.request("POST", f"{path}/{a}", bo) for a in ("join", "decline")))
    after = await look(server, race, ada)
    assert ([seat["invited"] for seat in after["seats"]], departed(after)) == ([False, False], [])


async def test_an_invitation_that_was_withdrawn_cannot_be_accepted(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2, invite=[bo.id])
    assert (await act(server, race, ada, "leave"))["cancel_reason"] == "empty"
    assert await inbox_of(server, bo) == []
    for action in ("join", "ready"):
        assert await server.refused("POST", f"/races/{race['id']}/{action}", bo) == (
            409,
            "race_cancelled",
        )
    assert (await act(server, race, bo, "decline"))["status"] == "cancelled"


async def test_a_bad_invitation_names_its_cause_and_invites_nobody(server, database_url):
    ada, good, gone, banned, blocker, blocked, wary = await server.guests(7)
    await server.request("DELETE", "/me", gone)
    await invoke("admin", "ban", banned.id, "--database-url", database_url)
    await server.request("PUT", f"/me/blocks/{ada.id}", blocker)
    await server.request("PUT", f"/me/blocks/{blocked.id}", ada)
    await server.request("PATCH", "/me", wary, json={"invitations_from": "rivals"})
    lobby = await server.lobby([ada], seats=3)
    for bad, status, cause in [
        ("a" * 20, 404, "no player with the id"),
        ("Bo\0", 404, r"'Bo\x00' is not an id"),
        (ada.id, 400, "yourself"),
        (gone.id, 404, "deleted their account"),
        (banned.id, 403, "banned"),
        (blocker.id, 403, "has blocked you"),
        (blocked.id, 403, "You have blocked"),
        (wary.id, 403, "from strangers"),
    ]:
        for answer in (
            await refusal(server, "/races", ada, **NEW, invite=[good.id, bad]),
            await refusal(server, f"/races/{lobby['id']}/invite", ada, players=[good.id, bad]),
        ):
            assert (answer[0], cause in answer[2]) == (status, True), answer
    assert (len(await inbox_of(server, ada)), await inbox_of(server, good)) == (1, [])


async def test_there_must_be_a_seat_for_everybody_who_is_invited(sqlite_server):
    server = sqlite_server
    ada, *others = await server.guests(3)
    ids = [other.id for other in others]
    status, _, message = await refusal(server, "/races", ada, variant="thieves-rush", invite=ids)
    assert (status, "needs 3 seats" in message) == (400, True)
    race = await server.lobby([ada], seats=2)
    path = f"/races/{race['id']}/invite"
    assert (await refusal(server, path, ada, players=ids))[1] == "race_full"
    invited = await server.post(path, ada, players=ids[:1])
    assert await server.post(path, ada, players=ids[:1]) == invited


async def test_a_title_is_trimmed_plain_text(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    for typed, kept in [("  Friday \n night ", "Friday night"), (" ", None), ("👩\u200d💻",) * 2]:
        assert (await server.lobby([ada], title=typed))["title"] == kept
    for bad in ("x" * 61, "a\0b", "a\u202eb"):
        assert (await refusal(server, "/races", ada, **NEW, title=bad))[2].startswith("title:")


async def test_somebody_who_refuses_strangers_takes_invitations_from_a_rival(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    account = await server.request("PATCH", "/me", bo, json={"invitations_from": "rivals"})
    assert account.json()["invitations_from"] == "rivals"
    await server.lobby(players)
    assert (await refusal(server, "/races", ada, **NEW, invite=[bo.id]))[1] == "forbidden"
    await finished_race(server, players)
    assert (await server.post("/races", ada, **NEW, invite=[bo.id]))["seats"][1]["invited"]


async def test_invitations_have_a_rate_that_refused_ones_do_not_use(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(invitations_per_hour=2))
    ada, bo, cy = await server.guests(3)
    assert (await refusal(server, "/races", ada, **NEW, invite=["a" * 20]))[1] == "not_found"
    for guest in (bo, cy):
        await server.post("/races", ada, **NEW, invite=[guest.id])
    status, _, message = await refusal(server, "/races", ada, **NEW, invite=[bo.id])
    assert (status, message) == (429, "Too many invitations. Try again in 30 min.")
    await server.post("/races", ada, **NEW)
    await server.pass_time(1800)
    await server.post("/races", ada, **NEW, invite=[bo.id])


async def test_unanswered_invitations_are_limited_even_if_sent_at_once(database_url, start_server):
    server = await start_server(database_url, limits=Limits(max_invitations_per_player=2))
    star, *fans = await server.guests(6)
    body = NEW | {"invite": [star.id]}
    answers = await asyncio.gather(*(server.request("POST", "/races", f, json=body) for f in fans))
    assert sorted(answer.status_code for answer in answers) == [201, 201, 429, 429, 429]


async def test_a_player_joins_only_so_many_races(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(max_seats_per_player=1))
    ada, bo = await server.guests(2)
    first, second = await server.lobby([ada, bo]), await server.lobby([ada], seats=2)
    assert await server.refused("POST", f"/races/{second['id']}/join", bo) == (429, "rate_limited")
    await act(server, first, bo, "join")
    await act(server, first, bo, "leave")
    await act(server, second, bo, "join")


async def test_recent_rivals_come_once_each_latest_first(server):
    ada, bo, cy, gone, blocked, unfinished = await server.guests(6)
    races = []
    for rivals in ([bo, gone], [cy, blocked], [bo]):
        races.append(await finished_race(server, [ada, *rivals]))
        await server.pass_time(1)
    await server.race([ada, unfinished])
    await server.request("DELETE", "/me", gone)
    await server.request("PUT", f"/me/blocks/{blocked.id}", ada)
    await server.inbox(cy)
    await server.pass_time(MOMENT_S)
    rivals = (await server.get("/me/rivals", ada))["rivals"]
    assert [(r["player"]["id"], r["race_id"], r["online"]) for r in rivals] == [
        (bo.id, races[2]["id"], False),
        (cy.id, races[1]["id"], True),
    ]


async def test_one_inviter_cannot_use_up_a_players_unanswered_invitations(sqlite_server):
    server = sqlite_server
    star, pest, friend = await server.guests(3)
    races = [await server.post("/races", pest, **NEW, invite=[star.id]) for _ in range(3)]
    status, _, message = await refusal(server, "/races", pest, **NEW, invite=[star.id])
    assert (status, "3 invitations from you" in message) == (429, True)
    await server.post("/races", friend, **NEW, invite=[star.id])
    await act(server, races[0], star, "decline")
    await server.post("/races", pest, **NEW, invite=[star.id])


async def test_an_invitee_in_the_lowest_seat_has_no_say_before_accepting(sqlite_server):
    server = sqlite_server
    ada, bo, invitee = await server.guests(3)
    race = await server.lobby([ada, bo], seats=4, invite=[invitee.id])
    await act(server, race, ada, "leave")
    for action in ("bots", "start"):
        assert (await refusal(server, f"/races/{race['id']}/{action}", invitee))[0] == 403
    await act(server, race, invitee, "join")
    assert (await act(server, race, invitee, "start"))["status"] == "running"


async def test_a_player_whom_an_older_server_seated_again_can_lose_the_seat_again(server):
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2, invite=[bo.id])
    await act(server, race, bo, "decline")
    await act(server, race, bo, "join")
    left_behind = {"race_id": race["id"], "player_id": bo.id, "position": 0, "reason": "declined"}
    await server.db.write(lambda conn: conn.execute(insert(departures), left_behind).close())
    shown = await look(server, race, ada)
    assert departed(await act(server, race, ada, "kick", seat=1)) == [(bo.id, "kicked")]
    assert departed(shown) == []


async def test_games_without_another_player_push_out_no_rival(server, monkeypatch):
    monkeypatch.setattr("rushdeck.features.invitations.store.rivals.RACES_REMEMBERED", 1)
    ada, bo = players = await server.guests(2)
    await server.request("PATCH", "/me", bo, json={"invitations_from": "rivals"})
    played = await finished_race(server, players)
    await finished_race(server, [ada])
    await finished_race(server, [ada], seats=2, ghost={"race_id": played["id"], "seat": 1})
    await server.pass_time(1)
    assert [r["race_id"] for r in (await server.get("/me/rivals", ada))["rivals"]] == [played["id"]]
    await server.post("/races", ada, **NEW, invite=[bo.id])


async def test_joining_a_cancelled_lobby_says_why_it_was(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    cancelled, orphaned = [await server.lobby([ada], seats=2) for _ in range(2)]
    await act(server, cancelled, ada, "cancel")
    await server.request("DELETE", "/me", ada)
    for race, cause in ((cancelled, "by its host"), (orphaned, "account was deleted or banned")):
        assert cause in (await refusal(server, f"/races/{race['id']}/join", bo))[2]
