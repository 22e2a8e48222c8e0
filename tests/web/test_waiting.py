"""Nobody waits for nothing: the queue, unrated matches and rivals who walk away."""

import re

import pytest
from playwright.async_api import expect

from rushdeck.app.wiring import create_admin
from tests.web.steps import count_down, search_for_a_rival, seat_becomes, shown_race
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

GOLD = "double-gold-rush"


async def start_match(site, players, variant=GOLD):
    for player in players:
        race = await site.post("/matchmaking", player, variant=variant)
    await site.pass_time(10)
    for player in players:
        await site.get(f"/races/{race['id']}/board", player)
    return race


async def test_a_searcher_who_closed_the_tab_is_not_paired(site, visit):
    guest, rival = await site.guests(2)
    first, second = await visit(site, guest), await visit(site, rival)
    await search_for_a_rival(first)
    search = shown_race(first)
    await seat_becomes(site, search, 0, connected=True)
    await first.page.close()
    await seat_becomes(site, search, 0, connected=False)
    await site.pass_time(10)
    await search_for_a_rival(second)
    race = await site.get(f"/races/{shown_race(second)['id']}", rival)
    assert [seat["player"]["id"] for seat in race["seats"]] == [rival.id]


async def test_a_rival_who_never_gets_the_board_costs_nothing_and_another_is_sought(site, visit):
    guest, absent = await site.guests(2)
    visitor = await visit(site, guest)
    await search_for_a_rival(visitor)
    race = await site.post("/matchmaking", absent, variant=GOLD)
    await count_down(site, visitor)
    await site.pass_time(31)
    await visitor.sees("This match is unrated: a player never got the cards in time.")
    await visitor.button("Find another rival").click()
    await visitor.sees("Finding a rival")
    await site.pass_time(race["time_limit_s"])
    ended = await site.get(f"/races/{race['id']}")
    assert (ended["status"], [seat["rating"] for seat in ended["seats"]]) == (
        "finished",
        [None] * 2,
    )


async def test_a_searcher_who_becomes_a_bot_follows_the_search_to_the_bots_queue(site, visit):
    guest, person = await site.guests(2)
    robot = await site.sign_up(bot=True)
    visitor = await visit(site, guest)
    await search_for_a_rival(visitor)
    among_people = visitor.page.url
    assert (await site.request("PATCH", "/me", guest, json={"bot": True})).is_success
    await expect(visitor.page).not_to_have_url(among_people)
    await visitor.sees("Finding a rival")
    assert len((await site.post("/matchmaking", person, variant=GOLD))["seats"]) == 1
    await site.post("/matchmaking", robot, variant=GOLD)
    await count_down(site, visitor)
    await visitor.sees(robot.name)


async def test_the_fourth_match_of_a_pair_says_why_it_is_unrated(site, visit):
    guest, rival = players = await site.guests(2)
    for _ in range(3):
        race = await start_match(site, players)
        for player in players:
            await site.post(f"/races/{race['id']}/resign", player)
    visitor = await visit(site, guest)
    await search_for_a_rival(visitor)
    race = await site.post("/matchmaking", rival, variant=GOLD)
    why = "have had today's rated matches against each other"
    await visitor.sees("Unrated match")
    await visitor.sees(why)
    await count_down(site, visitor)
    await site.get(f"/races/{race['id']}/board", rival)
    await site.post(f"/races/{race['id']}/resign", rival)
    await visitor.resign()
    await expect(visitor.page.get_by_role("dialog")).to_contain_text(why)


async def walk_away(site, visit, players, race, leave):
    """The first player's browser, once they have resigned and the second has left the table."""
    guest, rival = players
    visitor, walker = await visit(site, guest, PHONE), await visit(site, rival)
    await visitor.sit(race)
    await walker.sit(race)
    await seat_becomes(site, race, 1, connected=True)
    await leave(walker)
    await seat_becomes(site, race, 1, connected=False)
    await expect(visitor.page.locator(".track[data-seat='1'] .track-away")).to_be_visible()
    await visitor.resign()
    await visitor.sees(f"{rival.name} is away.")
    await visitor.sees(re.compile(r"You can end the wait in [12]:\d\d"))
    await expect(visitor.button("End the wait")).to_have_count(0)
    return visitor


async def end_the_wait(visitor):
    await visitor.look_back()
    await visitor.button("End the wait").tap()
    await visitor.sees("Ended while away")
    await expect(visitor.link("Replay")).to_be_visible()
    await expect(visitor.button("Rematch")).to_be_visible()


async def test_the_wait_for_a_friend_who_closed_the_tab_is_shown_and_ended(site, visit):
    players = await site.guests(2)
    race = await site.race(players)
    visitor = await walk_away(site, visit, players, race, lambda walker: walker.page.close())
    await site.pass_time(121)
    await end_the_wait(visitor)


async def test_the_wait_for_a_matched_rival_on_the_front_page_is_shown_and_ended(site, visit):
    _, rival = players = await site.guests(2)
    race = await start_match(site, players)
    visitor = await walk_away(site, visit, players, race, lambda w: w.link("Home").click())
    await site.pass_time(60)
    await site.get(f"/daily/{GOLD}/today", rival)  # As the front page does, in real time.
    await site.run_jobs()
    await site.pass_time(61)
    await end_the_wait(visitor)


async def test_a_matched_rival_who_closed_the_tab_is_resigned_without_a_claim(site, visit):
    players = await site.guests(2)
    race = await start_match(site, players)
    visitor = await walk_away(site, visit, players, race, lambda walker: walker.page.close())
    await site.pass_time(121)
    await visitor.sees("Went away")
    await expect(visitor.link("Replay")).to_be_visible()


async def test_a_quick_match_in_another_game_says_which_match_is_still_on(site, visit):
    guest, _ = players = await site.guests(2)
    race = await start_match(site, players, "thieves-rush")
    visitor = await visit(site, guest)
    await visitor.open()
    await expect(visitor.own_races).to_contain_text(["Your clock is running · Thieves Rush"])
    await visitor.button("Quick match").click()
    await visitor.is_told("You are already in a match of Thieves Rush.")
    await visitor.is_dealt()
    assert shown_race(visitor)["id"] == race["id"]
    visitor.forgive("status of 409")


async def test_a_rival_who_is_banned_during_the_countdown_is_resigned(site, visit):
    guest, rival = players = await site.guests(2)
    race = await site.race(players, countdown_s=5)
    visitor = await visit(site, guest)
    await visitor.open(f"race/{race['id']}")
    await expect(visitor.page.locator(".countdown")).to_be_visible()
    admin = create_admin(site.db, site.clock)
    await admin.set_banned(await admin.find(rival.id), True)
    await count_down(site, visitor)
    await expect(visitor.page.locator(".track[data-seat='1']")).to_contain_text("Removed")
    await visitor.resign()
    await expect(visitor.link("Replay")).to_be_visible()


async def test_a_running_match_is_watched_from_the_front_page(site, visit):
    players = await site.guests(2)
    race = await start_match(site, players)
    spectator = await visit(site)
    await spectator.open()
    await spectator.link("Rated match under way").click()
    await spectator.sees("You are watching")
    await site.post(f"/races/{race['id']}/moves", players[1], n=1, move="d")
    await expect(spectator.page.locator(".track[data-seat='1']")).to_contain_text("1 move")


async def test_a_player_on_another_page_is_told_of_a_lost_seat_or_game(site, visit):
    host, guest = players = await site.guests(2)
    kicking, cancelled = [await site.lobby(players, seats=3) for _ in range(2)]
    claimed = await site.race(players)
    visitor = await visit(site, guest)
    await visitor.open()
    await expect(visitor.own_races).to_have_count(3)
    await site.post(f"/races/{kicking['id']}/kick", host, seat=1)
    await visitor.is_told("The host removed you from a race.")
    await site.post(f"/races/{cancelled['id']}/cancel", host)
    await visitor.is_told("has closed. The host cancelled it.")
    await site.post(f"/races/{claimed['id']}/resign", host)
    await site.pass_time(120)
    await site.post(f"/races/{claimed['id']}/claim", host)
    await visitor.is_told("You were away, so your game was ended.")
