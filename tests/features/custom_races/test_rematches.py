import pytest
from sqlalchemy import insert

from rushdeck.features.deals.tables import deal_pool
from rushdeck.infra.runtime.limits import Limits
from tests.support.presence import (
    act,
    arrive,
    departed,
    finished_race,
    inbox_of,
    look,
    refusal,
    told,
)


async def test_a_rival_who_closed_the_result_is_told_and_is_not_shown_as_there(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race, inbox = await finished_race(server, players), await server.inbox(ada)
    again = await act(server, race, bo, "rematch")
    await arrive(server, again, bo)
    (offer,) = await told(inbox, bool)
    assert (offer["race_id"], offer["rematch_of"]) == (again["id"], race["id"])
    assert (offer["role"], offer["invited_by"]["id"]) == ("invited", bo.id)
    shown = await look(server, again)
    assert [(s["invited"], s["connected"]) for s in shown["seats"]] == [
        (True, False),
        (False, True),
    ]
    assert shown["rematch_of"] is None
    assert (await act(server, race, ada, "rematch"))["status"] == "running"


async def test_two_can_start_a_rematch_of_three_whose_first_seat_has_gone(server):
    ada, bo, cy = players = await server.guests(3)
    race = await finished_race(server, players)
    again = await act(server, race, bo, "rematch")
    assert (await act(server, race, cy, "rematch"))["host"] == 1
    assert (await act(server, again, bo, "start"))["status"] == "running"
    assert await inbox_of(server, ada) == []
    assert departed(await look(server, again, ada)) == [(ada.id, "left_out")]
    assert await server.refused("POST", f"/races/{race['id']}/rematch", ada) == (
        409,
        "race_started",
    )


@pytest.mark.parametrize(
    ("action", "reason"), [("cancel", "host"), ("leave", "empty"), (None, "expired")]
)
async def test_an_offer_that_is_withdrawn_goes_with_its_reason(sqlite_server, action, reason):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race = await finished_race(server, players)
    again = await act(server, race, ada, "rematch")
    inbox = await server.inbox(bo)
    await (act(server, again, ada, action) if action else server.pass_time(600))
    await told(inbox, lambda races: not races)
    offer = await look(server, {"id": (await look(server, race, bo))["rematch"]}, bo)
    assert offer["cancel_reason"] == reason
    assert (await act(server, race, bo, "rematch"))["id"] != again["id"]


@pytest.mark.parametrize("leaver", [0, 1])
async def test_an_offer_goes_when_either_player_deletes_their_account(sqlite_server, leaver):
    server = sqlite_server
    players = await server.guests(2)
    race = await finished_race(server, players)
    again = await act(server, race, players[0], "rematch")
    await server.request("DELETE", "/me", players.pop(leaver))
    assert await inbox_of(server, players[0]) == []
    assert (await look(server, again))["cancel_reason"] == "removed"
    status, _, message = await refusal(server, f"/races/{race['id']}/rematch", players[0])
    assert (status, "deleted" in message) == (409, True)


async def test_a_rematch_leaves_out_whoever_has_blocked_the_asker(sqlite_server):
    server = sqlite_server
    ada, bo, cy = players = await server.guests(3)
    three, two = await finished_race(server, players), await finished_race(server, [ada, bo])
    await server.request("PUT", f"/me/blocks/{ada.id}", bo)
    again = await act(server, three, ada, "rematch")
    assert [seat["player"]["id"] for seat in again["seats"]] == [ada.id, cy.id]
    assert "blocked" in (await refusal(server, f"/races/{two['id']}/rematch", ada))[2]


async def test_offering_a_rematch_again_and_again_counts_as_inviting(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(invitations_per_hour=1))
    ada, _ = players = await server.guests(2)
    race = await finished_race(server, players)
    for _ in range(2):
        await act(server, await act(server, race, ada, "rematch"), ada, "cancel")
    assert await server.refused("POST", f"/races/{race['id']}/rematch", ada) == (
        429,
        "rate_limited",
    )


@pytest.mark.parametrize("seats", [1, 2])
async def test_a_rematch_and_a_new_deal_keep_the_settings(sqlite_server, seats):
    server = sqlite_server
    pool = [
        {"variant": "thieves-rush", "seed": f"{level} {copy}", "solution": "d", "difficulty": level}
        for level in ("easy", "medium", "hard")
        for copy in range(10)
    ]
    await server.db.write(lambda conn: conn.execute(insert(deal_pool), pool).close())
    settings = {
        "difficulty": "hard",
        "listed": True,
        "open": True,
        "time_limit_s": 90,
        "title": "Cup",
    }
    players = await server.guests(seats)
    race = await finished_race(server, players, **settings)
    again = await act(server, race, players[-1], "rematch")
    assert again.items() >= (settings | {"chosen_difficulty": "hard", "countdown_s": 0}).items()
    assert again["commitment"] != race["commitment"]


async def test_a_title_goes_from_every_rematch_with_its_authors_account_alone(server):
    ada, bo, cy = players = await server.guests(3)
    played = await finished_race(server, players, title="Ada's birthday")
    withdrawn = await act(server, await act(server, played, cy, "rematch"), cy, "cancel")
    again = await act(server, played, bo, "rematch")
    for who, title in ((bo, "Ada's birthday"), (ada, None)):
        await server.request("DELETE", "/me", who)
        titles = [(await look(server, race))["title"] for race in (played, withdrawn, again)]
        assert titles == [title] * 3
