"""From the front page to a result."""

import re

import pytest
from playwright.async_api import expect

from tests.support.vectors import line_ending_in
from tests.web.deals import winning_line
from tests.web.rounds import moves_placing
from tests.web.steps import count_down, search_for_a_rival, shown_race
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

GOLD = "double-gold-rush"
MARKUP = "<b>x</b>"
SEED, LINE = line_ending_in("won", GOLD)
TO_FIRST_CARD_HOME = LINE[: 1 + next(n for n, move in enumerate(LINE) if move.endswith("f"))]


async def introduce(visitor, name):
    await visitor.page.get_by_label("Your name").fill(name)
    await visitor.button("Deal me in").click()


async def test_a_newcomer_makes_a_first_move_with_the_third_click(site, visit):
    visitor = await visit(site)
    await visitor.open()
    await visitor.button("Practice").click()
    await visitor.button("Deal me in").click()
    await visitor.is_dealt()
    await visitor.play(["d"], visitor.drag)

    await visitor.page.go_back()
    await visitor.page.get_by_role("link", name="Back to the table").click()
    await visitor.has_confirmed(1)


async def test_a_newcomer_is_told_of_the_one_daily_attempt_and_can_practise_first(site, visit):
    visitor = await visit(site)
    await visitor.open()
    await visitor.sees("You get one attempt a day")
    await visitor.page.get_by_role("button", name="Practise first").first.click()
    await visitor.button("Deal me in").click()
    await visitor.is_dealt()
    await visitor.play(["d"], visitor.drag)
    await expect(visitor.page.locator(".hud-title")).to_have_text("Double Gold RushPractice")


async def test_two_browsers_race_through_an_invite_link_to_a_rematch(site, visit):
    host = await visit(site, permissions=["clipboard-read", "clipboard-write"])
    await host.open("new")
    await host.page.get_by_label("Seats").fill("2")
    await host.page.get_by_label("Seed").fill(SEED)
    await host.button("Create the race").click()
    await introduce(host, MARKUP)
    await host.button("Copy link").click()
    await host.is_told("Link copied")
    await host.button("I'm ready").click()

    friend = await visit(site, device=PHONE)
    await friend.page.goto(await host.page.evaluate("navigator.clipboard.readText()"))
    await friend.sees("The creator chose this deal's seed")
    await friend.sees(MARKUP)
    await friend.button("Join the race").click()
    await introduce(friend, MARKUP)
    await expect(friend.page.get_by_role("alert")).to_be_visible()
    friend.forgive("status of 409")
    await introduce(friend, "Grace")
    await friend.button("I'm ready").click()
    await count_down(site, host, friend)

    await friend.play(TO_FIRST_CARD_HOME, friend.swipe)
    await expect(host.score(1)).to_have_text("1 cards home")
    await host.resign()
    await host.sees("1 still playing")
    await friend.resign()
    await friend.sees("You won the race!")
    await host.sees("You came 2nd")
    await expect(friend.page.locator(".standings bdi")).to_have_text(["Grace", MARKUP])

    await host.button("Share").click()
    await host.is_told("Result copied")
    shared = await host.page.evaluate("navigator.clipboard.readText()")
    assert shared.splitlines()[1:] == [f"{'⬛' * 8} 0/104 in 0:00.0, 2nd of 2", host.page.url]

    await host.button("Rematch").click()
    await friend.button("Accept the rematch").click()
    await count_down(site, host, friend)


async def test_a_daily_attempt_appears_on_its_board_and_replays_while_sealed(site, visit):
    guest = await site.sign_up(MARKUP)
    visitor = await visit(site, guest)
    await visitor.open()
    await visitor.button("Play today's deal").click()
    await count_down(site, visitor)
    moves = moves_placing(await site.get(f"/races/{shown_race(visitor)['id']}"), 1)
    await visitor.play(moves, visitor.drag)
    played = await visitor.table()
    await visitor.resign()
    await visitor.sees("You are 1st of 1")

    await visitor.page.get_by_role("link", name="Replay").click()
    await visitor.sees("Deal not checked yet")
    await visitor.button("To the end").click()
    await visitor.sees(f"{len(moves) + 1} / {len(moves) + 1}")
    assert await visitor.table() == played

    await visitor.open()
    await visitor.sees("1-day streak")
    await visitor.page.get_by_role("link", name="See where you stand").click()
    await expect(visitor.page.locator("tr.mine bdi")).to_have_text(MARKUP)

    await site.pass_time(24 * 3600)
    await visitor.page.get_by_role("link", name="Archive").click()
    await visitor.page.get_by_role("link", name=f"won by {MARKUP}").click()
    await visitor.button("Practise this deal").click()
    await visitor.is_dealt()
    await visitor.play(moves, visitor.drag)
    assert await visitor.table() == played


async def test_a_quick_match_ends_with_a_change_of_rating(site, visit):
    guest, rival = await site.guests(2)
    visitor = await visit(site, guest)
    await search_for_a_rival(visitor)
    race = await site.post("/matchmaking", rival, variant=GOLD)
    await count_down(site, visitor)
    socket = await site.socket(race, rival)
    await site.pass_time(60)
    await socket.play(winning_line(race))
    await visitor.is_told("finished with 104 cards home")
    await visitor.resign()
    await expect(visitor.page.locator(".mine .loss")).to_have_text(re.compile(r"−\d+"))

    await visitor.page.get_by_role("link", name="Replay").click()
    await visitor.page.get_by_role("link", name="The solution").click()
    await visitor.button("To the end").click()
    await expect(visitor.page.locator(".pane header")).to_have_text("The solution104 cards home")

    await visitor.open(f"player/{guest.id}")
    await expect(visitor.page.get_by_role("img", name="Rating over 1 race")).to_be_visible()


async def test_going_to_another_page_cancels_the_search_for_a_rival(site, visit):
    guest, rival = await site.guests(2)
    visitor = await visit(site, guest)
    await search_for_a_rival(visitor)
    await visitor.page.get_by_role("link", name="How to play").click()
    await visitor.is_told("The search for a rival is cancelled.")
    race = await site.post("/matchmaking", rival, variant=GOLD)
    assert [seat["player"]["id"] for seat in race["seats"]] == [rival.id]


async def test_a_rival_who_comes_as_the_search_is_left_brings_the_player_back(site, visit):
    guest, rival = await site.guests(2)
    visitor = await visit(site, guest)

    async def rival_comes_first(route):
        await site.post("/matchmaking", rival, variant=GOLD)
        await route.continue_()

    def close_is_delayed(socket):
        socket.connect_to_server()
        socket.on_close(lambda code, reason: None)

    await visitor.page.route_web_socket("**/races/*/ws", close_is_delayed)
    await visitor.page.route("**/leave", rival_comes_first)
    await search_for_a_rival(visitor)
    await visitor.page.get_by_role("link", name="How to play").click()
    await count_down(site, visitor)
    visitor.forgive("status of 409")


async def test_a_bot_can_be_raced_from_the_front_page(site, visit):
    visitor = await visit(site, await site.sign_up())
    await visitor.open()
    await visitor.page.get_by_role("radio", name="Hard").check()
    await visitor.button("Race a bot").click()
    await count_down(site, visitor)
    await site.pass_time(20)
    bot = visitor.page.locator(".track[data-seat='1']")
    await expect(bot).to_contain_text(re.compile(r"Hard bot.*home\s*[1-9]\d* move", re.S))
    await visitor.resign()
    await site.pass_time(1)
    await expect(visitor.page.get_by_role("link", name="Replay")).to_be_visible()
    await visitor.button("Rematch").click()
    await count_down(site, visitor)


async def test_a_host_adds_a_bot_to_an_open_race_and_need_not_wait_for_it(site, visit):
    guest = await site.sign_up()
    race = await site.lobby([guest], seats=3, countdown_s=3, open=True)
    visitor = await visit(site, guest)
    await visitor.open(f"race/{race['id']}")
    await visitor.button("Easy").click()
    await visitor.sees("1 free seat")
    await visitor.button("Start now").click()
    await count_down(site, visitor)
    await visitor.sees("Easy bot")
    await visitor.resign()
    await visitor.sees("1 still playing")
    await visitor.button("Race another bot").click()
    await count_down(site, visitor)


@pytest.mark.parametrize("is_open", [False, True], ids=["closed", "open"])
async def test_a_spectator_sees_progress_and_cards_only_in_an_open_race(site, visit, is_open):
    players = await site.guests(2)
    race = await site.race(players, variant=GOLD, seed=SEED, listed=True, open=is_open)
    spectator = await visit(site)
    await spectator.open()
    await spectator.page.get_by_role("link", name="Watch").click()
    await spectator.sees("You are watching")
    await (await site.socket(race, players[1])).play(TO_FIRST_CARD_HOME)
    await expect(spectator.score(1)).to_have_text("1 cards home")
    aces_home = spectator.page.get_by_role("img", name=re.compile("Foundation.*ace"))
    await expect(aces_home).to_have_count(int(is_open))
    for player in players:
        await site.post(f"/races/{race['id']}/resign", player)
    await spectator.sees("Final standings")
