"""Tournaments, as their organisers, entrants and commentators use them."""

import sys

import pytest
from playwright.async_api import expect

from tests.support.api import Guest, eventually
from tests.support.cluster import stock
from tests.support.process import ServerProcess
from tests.support.server import START
from tests.web.rounds import MARKUP, place_at_the_table, place_by_api, tournament
from tests.web.steps import count_down, seat_becomes
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

# A real process's clock cannot be moved, so its live rounds count down from 2 s and not from 10.
SHORT_COUNTDOWN = """
from rushdeck.cli import main
from rushdeck.features.tournaments.model import lifecycle
lifecycle.LIVE_COUNTDOWN_MS = 2000
main()
"""


async def standings_of(visitor):
    """Each row's cells, less the last, which is a button."""
    rows = visitor.region("Standings").locator("tbody tr")
    return await rows.evaluate_all(
        "rows => rows.map(row => [...row.cells].slice(0, -1)"
        ".map(cell => (cell.querySelector('bdi') ?? cell).textContent.trim()))"
    )


async def test_three_rounds_are_scored_by_the_rule_through_two_kills(sqlite_url, cleanup, visit):
    await stock(sqlite_url, copies=4)
    server = ServerProcess(sqlite_url, program=(sys.executable, "-c", SHORT_COUNTDOWN))
    cleanup.push_async_callback(server.aclose)
    await server.start()
    olga, ann, bob, cat, dan = [
        await server.sign_up(name) for name in ("Olga", "Ann", "Bob", "Cat", "Dan")
    ]

    organiser = await visit(server, olga)
    await organiser.open("tournaments/new")
    await organiser.page.get_by_label("Name", exact=True).fill(MARKUP)
    await organiser.page.get_by_role("radio", name="Thieves Rush").check()
    await organiser.page.get_by_role("radio", name="When I say").check()
    await organiser.page.get_by_label("I am playing too").uncheck()
    await organiser.text("Change the rounds").click()
    second = organiser.page.get_by_role("group", name="Round 2")
    await second.get_by_label("Played").select_option(label="Within 1 h")
    await organiser.page.get_by_label("no time of its own").select_option(label="When I say")
    await organiser.button("Create the tournament").click()
    await expect(organiser.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    link = await organiser.page.get_by_label("Link for friends").input_value()
    path = f"/tournaments/{link.rsplit('/', 1)[1]}"

    entrant = await visit(server, ann, PHONE)
    await entrant.page.goto(link)
    await entrant.button("Join the tournament").click()
    await entrant.sees("You are in.")
    for who in (bob, cat, dan):
        await server.post(f"{path}/join", who)

    # Round 1 is live. Dan never comes, in this round or any other.
    await organiser.confirm("Start round 1", "Start the round")
    await entrant.sees(f"Round 1 · {MARKUP}")
    table = await place_at_the_table(server, entrant, 3)
    await place_by_api(server, table, bob, 2)
    await server.kill()
    await server.start()
    await place_by_api(server, table, cat, 1)
    await organiser.confirm("End round 1", "End the round")
    await entrant.sees("3 cards home")
    await expect(entrant.button("Rematch")).to_have_count(0)
    await entrant.page.get_by_role("dialog").get_by_role("link", name="Back to the").click()

    async def first_is_over():
        return (await server.get(path))["rounds"][0]["status"] == "finished"

    await eventually(first_is_over)
    await server.kill()
    await server.start()

    # Round 2 is a window. Eve comes late, with no name yet.
    await organiser.confirm("Start round 2", "Start the round")
    await organiser.sees("Round 2 is open")
    late = await visit(server)
    await late.page.goto(link)
    await late.button("Play round 2").click()
    await late.page.get_by_label("Your name").fill("Eve")
    await late.button("Deal me in").click()
    attempts = [await server.post(f"{path}/rounds/2/attempt", who) for who in (bob, cat)]
    await entrant.button("Play round 2").click()
    await place_at_the_table(server, late, 4)
    await place_by_api(server, attempts[0], bob, 2)
    await place_by_api(server, attempts[1], cat, 3)
    await place_at_the_table(server, entrant, 1)
    await organiser.confirm("End round 2", "End the round")
    await entrant.page.get_by_role("dialog").get_by_role("link", name="Back to the").click()
    await expect(entrant.region("Schedule")).to_be_visible()
    await late.open("rules")

    await organiser.button("Results of Cat").click()
    await organiser.confirm("Remove from the tournament", "Remove")

    # Round 3 is live. Eve is on another page, and Cat gets no seat.
    await organiser.confirm("Start round 3", "Start the round")
    await expect(late.notice).to_contain_text("Round 3")
    await late.link("Go to the table").click()
    table = await place_at_the_table(server, late, 2)
    await place_at_the_table(server, entrant, 1)
    await place_by_api(server, table, bob, 3)
    await organiser.confirm("End round 3", "End the round")

    # floor(1000 * (beaten + 1) / field). Cat's games stay in the fields of 3 and 4.
    table = [
        ["1", "Bob", "666", "500", "1000", "2166"],
        ["2", "Eve", "–", "1000", "666", "1666"],
        ["3", "Ann", "1000", "250", "333", "1583"],
        ["4", "Dan", "0", "–", "0", "0"],
    ]
    podium = organiser.page.get_by_role("list", name="Podium")
    await expect(podium.get_by_role("link")).to_have_text(["Bob", "Eve", "Ann"])
    await expect(organiser.region("Standings")).to_contain_text("2166")
    await expect(organiser.text("may yet change")).to_have_count(0)
    assert await standings_of(organiser) == table
    await organiser.link("250").click()
    await organiser.sees("Deal checked by your browser")
    await organiser.sees(f"Round 2 of {MARKUP}")
    for visitor in (organiser, entrant, late):
        visitor.forgive("WebSocket connection|net::ERR_")


async def test_a_new_visitor_makes_a_deal_for_friends_in_one_step(site, visit):
    host = await visit(site, device=PHONE)
    await host.open()
    await host.button("Play it when you like").dblclick()
    await host.button("Deal me in").click()
    link = await host.page.get_by_label("Link for friends").input_value()
    await expect(host.page.get_by_role("timer")).to_contain_text("days")
    assert await host.accessibility_faults() == []

    await host.open()
    await host.region("Your rounds").get_by_role("button", name="Play round 1").click()
    await count_down(site, host)
    await host.resign()
    await host.sees("You can replay your own game")
    await host.page.goto(link)
    await host.sees("You have played round 1.")

    saved = await host.page.evaluate("JSON.parse(localStorage['rushdeck:/:session'])")
    player = Guest(saved["player"]["id"], saved["player"]["name"], saved["token"])
    (made,) = (await site.get("/tournaments", player, mine=True))["tournaments"]
    assert link.endswith(f"#/tournament/{made['id']}")


async def test_a_schedule_is_made_and_edited_in_local_time(site, visit):
    olga, ann = await site.guests(2)
    organiser = await visit(site, olga, timezone_id="Asia/Tokyo")
    await organiser.page.clock.install(time=START)
    await organiser.open("tournaments/new?preset=week")
    await organiser.page.get_by_label("Start", exact=True).fill("2026-03-12T09:30")
    await organiser.text("Change the rounds").click()
    await organiser.button("Remove round 7").click()
    await organiser.page.get_by_label("Repeat").select_option("week")
    await organiser.page.get_by_label("Approve each entrant").check()
    await organiser.page.get_by_label("List it publicly").check()
    assert await organiser.accessibility_faults() == []
    await organiser.button("Create the tournament").click()
    await expect(organiser.region("Schedule")).to_contain_text("Tue 17 Mar, 09:30")
    path = f"/tournaments/{organiser.page.url.rsplit('/', 1)[1]}"
    made = await site.get(path)
    assert [round["planned_at"] for round in made["rounds"]] == [
        f"2026-03-{day}T00:30:00Z" for day in range(12, 18)
    ]
    assert made["repeat"] == {"every": "week", "time_zone": "Asia/Tokyo"}

    # Her own clock is years out, and the countdown goes by the server's.
    entrant = await visit(site, ann, timezone_id="UTC")
    await entrant.page.clock.set_fixed_time("2030-01-01")
    await entrant.open()
    await entrant.link("Seven deals").click()
    await expect(entrant.page.get_by_role("timer")).to_have_text("1 day 12 h")
    await entrant.button("Ask to join").click()
    await entrant.sees("Waiting for the organiser")

    await organiser.link("Edit").click()
    start = organiser.page.get_by_label("Start", exact=True)
    await start.fill("2026-03-01T09:30")
    await organiser.button("Save the changes").click()
    await expect(organiser.page.get_by_role("alert")).to_have_text(
        "Round 1's opening time is in the past. It is now Tue 10 Mar, 21:00."
    )
    organiser.forgive("status of 400")
    await start.fill("2026-03-13T10:00")
    await organiser.button("Save the changes").click()
    await expect(organiser.region("Schedule")).to_contain_text("Wed 18 Mar, 10:00")
    await organiser.button(f"Admit {ann.name}").click()
    await expect(organiser.region("Entrants")).to_contain_text(ann.name)


async def test_a_commentator_follows_the_leader_or_a_pinned_player(site, visit):
    olga, carl, ann, bob, dan = await site.guests(5)
    path, page = await tournament(site, olga, [ann, bob, dan], [{}, {}])
    organiser = await visit(site, olga)
    await organiser.open(page)
    await organiser.button("Commentators").click()
    await organiser.page.get_by_label("Find a player").fill(carl.name)
    await organiser.button("Name as commentator").click()
    await expect(organiser.button(f"Remove {carl.name}")).to_be_visible()
    await organiser.button("Close").click()
    await organiser.button("Start round 1").dblclick()
    await organiser.button("Start the round").dblclick()
    await organiser.sees("Round 1 is seated")
    await site.pass_time(0)
    race = await site.post(f"{path}/rounds/1/attempt", ann)
    await site.pass_time(10)
    await place_by_api(site, race, ann, 2)
    await place_by_api(site, race, bob, 1)

    commentator = await visit(site, carl)
    await commentator.open(page)
    await commentator.link("Watch the boards").click()
    await commentator.page.get_by_role("radio", name="1").check()
    shown = commentator.page.locator(".pane header bdi")
    await expect(shown).to_have_text([ann.name])
    await commentator.button(f"Pin {bob.name}").click()
    await expect(shown).to_have_text([bob.name])
    assert await commentator.accessibility_faults() == []

    await site.pass_time(120)
    no_show = await visit(site, dan)
    await no_show.open(f"race/{race['id']}")
    await no_show.sees("You made no move in the first two minutes")
    await no_show.sees("Replays are sealed")

    stream = await visit(site)
    await stream.page.clock.install()
    await stream.open(f"{page}/overlay?rows=2")
    leaders = stream.page.locator(".overlay li bdi")
    await expect(leaders).to_have_text([ann.name, bob.name])
    await stream.look_away()
    asked = []
    stream.page.on("request", lambda request: asked.append(request.url))
    await organiser.page.reload()
    await organiser.button(f"Results of {ann.name}").click()
    await organiser.button("Strike in round 1").click()
    await expect(organiser.button("Undo the strike")).to_be_visible()
    await stream.page.clock.run_for("01:00")
    assert asked == []
    await stream.look_back()
    await expect(leaders.first).to_have_text(bob.name)


async def test_at_a_full_table_the_own_row_stays_in_view_and_no_claim_is_offered(site, visit):
    olga, *entrants = await site.guests(13)
    path, _ = await tournament(site, olga, entrants, [{}])
    await site.post(f"{path}/start", olga)
    *_, rival, last = sorted(entrants, key=lambda who: who.id)
    race = await site.post(f"{path}/rounds/1/attempt", last)
    await site.pass_time(10)
    await site.socket(race, rival)
    visitor = await visit(site, last)
    await visitor.sit(race)
    await seat_becomes(site, race, 10, connected=True)
    await expect(visitor.page.locator(".track.own")).to_be_in_viewport(ratio=1)
    await visitor.resign()
    await expect(visitor.page.locator(".standings .mine")).to_be_in_viewport(ratio=1)
    await visitor.sees("11 still playing")
    await expect(visitor.text("end the wait")).to_have_count(0)
