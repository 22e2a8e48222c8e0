"""A daily's result and its boards, profiles and replays show what their links say, in view."""

import re

import pytest
from playwright.async_api import expect

from tests.support.competition import (
    DAILY,
    DAY_S,
    VARIANT,
    attempt,
    enter_results,
    play,
    solution,
    stock,
)
from tests.support.tournaments import LIVE, Event
from tests.support.vectors import line_ending_in
from tests.web.steps import played_race
from tests.web.visitor import PHONE, PHONE_ON_ITS_SIDE

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED, LINE = line_ending_in("won", VARIANT)
HALF_A_DAY_S = DAY_S / 2
"""From the tests' start, at noon on 10 March, to midnight."""


async def test_a_daily_has_its_own_date_in_any_time_zone(site, visit):
    await site.pass_time(HALF_A_DAY_S + 120)
    ada = await site.sign_up()
    race = await attempt(site, ada, cards=1, seconds=5)
    visitor = await visit(site, ada, timezone_id="America/Los_Angeles")
    await visitor.open(f"player/{ada.id}")
    await expect(visitor.link("Daily challenge")).to_contain_text("11 Mar 2026")
    await visitor.open(f"replay/{race['id']}")
    await expect(visitor.page.locator(".replay-head")).to_contain_text("11 Mar 2026")


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
async def test_a_dailys_result_gives_the_rank_and_leads_to_its_row(site, visit, device):
    others = [(cards, 1000, False) for cards in [50] * 20 + [0] * 9]
    await site.db.write(enter_results, others, site.clock.now())
    ada = await site.sign_up()
    race = await site.post(f"{DAILY}/today/attempt", ada)
    await site.pass_time(10)
    await play(site, race, ada, 2)

    visitor = await visit(site, ada, device)
    own_row = visitor.page.locator(".board .mine")
    for page, words, link in (
        (f"race/{race['id']}", "You are 21st of 30", "See the leaderboard"),
        ("", "That is 21st of 30", "See where you stand"),
    ):
        await visitor.open(page)
        await visitor.sees(words)
        await visitor.link(link).click()
        await expect(own_row).to_be_in_viewport(ratio=0.99)
        await expect(own_row.locator(".rank")).to_have_text("21")


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
async def test_a_results_next_steps_are_in_view_at_the_table_and_on_its_page(site, visit, device):
    ada = await site.sign_up()
    race = await site.post(f"{DAILY}/today/attempt", ada)
    await site.pass_time(10)
    line = await solution(site, race)
    await (await site.socket(race, ada)).play(line[: len(line) // 2])
    visitor = await visit(site, ada, device)
    await visitor.sit(race)
    await visitor.resign()
    await visitor.sees("on the day's leaderboard")
    await expect(visitor.button("Keep my account")).to_be_in_viewport(ratio=0.99)
    await visitor.page.reload()
    await visitor.sees("on the day's leaderboard")
    await expect(visitor.link("See the leaderboard")).to_be_in_viewport(ratio=0.99)


async def test_find_me_brings_an_entrants_row_into_view(site, visit):
    names = [f"Entrant {number}" for number in range(26)]
    event = await Event.make(site, [LIVE], names)
    await event.play_round(1, {})
    await event.pass_time()
    last = (await event.entries())[-1]["player"]["name"]
    visitor = await visit(site, event[last], PHONE)
    await visitor.open(f"tournament/{event.id}")
    await visitor.page.get_by_role("radio", name="Find me").click()
    await expect(visitor.page.locator(".board .mine")).to_be_in_viewport(ratio=0.99)


async def race_of_three(site):
    """Ada wins, Bo places some cards, and Cy runs through the stock until the game is lost."""
    players = [await site.sign_up(name) for name in ("Ada", "Bo", "Cy")]
    race = await site.race(players, variant=VARIANT, seed=SEED)
    games = LINE, LINE[:60], [*"d" * 17, "r", *"d" * 25, "r", *"d" * 49]
    for player, moves in zip(players, games, strict=True):
        await (await site.socket(race, player)).play(moves)
        await site.post(f"/races/{race['id']}/resign", player)
    return race


async def test_a_chosen_seat_holds_and_the_analysis_shows_its_table(site, visit):
    race = await race_of_three(site)
    visitor = await visit(site, device=PHONE)
    await visitor.open(f"replay/{race['id']}")
    panes, choices = visitor.page.locator(".pane"), visitor.page.get_by_label("Seat to show")

    async def shows(*names):
        for pane, name in enumerate(names):
            await expect(panes.nth(pane).get_by_label(f"Table of {name}")).to_be_attached()

    for pane, seat, names in (
        (0, "2", ("Cy", "Bo")),
        (1, "2", ("Cy", "Cy")),
        (0, "0", ("Ada", "Cy")),
    ):
        await choices.nth(pane).select_option(seat)
        await shows(*names)

    await site.finish_tasks()
    for _ in range(2):  # The second time, the address does not change.
        await visitor.link("See the win from there").click()
        await expect(panes).to_contain_text("The win after move")
        await expect(panes).to_be_in_viewport(ratio=0.99)
        await visitor.page.get_by_role("contentinfo").scroll_into_view_if_needed()
    await visitor.button("Show that move").click()
    await shows("Ada", "Cy")
    await expect(panes.nth(1)).to_contain_text("turning point")
    await expect(panes.nth(1)).to_be_in_viewport(ratio=0.99)


async def test_no_card_wins_nothing(site, visit):
    ada, bo = await site.guests(2)
    await attempt(site, ada)
    race = await played_race(site, [ada, bo], variant=VARIANT)
    await site.pass_time(DAY_S)
    assert (await site.get(f"{DAILY}/2026-03-10"))["winner"] is None
    assert [game["firsts"] for game in (await site.get(f"/players/{bo.id}"))["variants"]] == [0, 0]

    visitor = await visit(site, bo)
    for page, landmark in {
        f"leaderboards/{VARIANT}/archive": "1 player",
        f"daily/{VARIANT}/2026-03-10": "1 player",
        f"race/{race['id']}": "No winner",
        f"player/{bo.id}": "0 cards",
    }.items():
        await visitor.open(page)
        await visitor.sees(landmark)
        await expect(visitor.page.locator("main")).not_to_contain_text(
            re.compile("on by|ghost|1st")
        )
        await expect(visitor.page.locator(".rank-1")).to_have_count(0)


async def test_a_past_days_page_keeps_its_day_and_leads_to_its_solution(site, visit):
    await stock(site)
    await site.get(f"{DAILY}/today")
    await site.pass_time(3 * DAY_S)
    await site.get("/daily/thieves-rush/today")
    await site.pass_time(DAY_S)
    visitor, heading = await visit(site, device=PHONE_ON_ITS_SIDE), re.compile("March")

    async def follow(link, day):
        await visitor.link(link).click()
        await expect(visitor.page.get_by_role("heading", name=heading)).to_have_text(day)
        await visitor.sees("This day is over")

    await visitor.open("daily/thieves-rush/today")
    await follow("Earlier", "13 March 2026")
    await expect(visitor.link("Earlier")).to_have_count(0)
    await visitor.link("Double Gold Rush").click()
    await expect(visitor.link("Earlier")).to_be_visible()
    await expect(visitor.page).to_have_url(re.compile(f"{VARIANT}/2026-03-13$"))
    await follow("Earlier", "10 March 2026")
    await expect(visitor.link("Thieves Rush")).to_have_attribute("href", re.compile("archive$"))

    await visitor.link("See the solution").click()
    await expect(visitor.page.locator(".pane")).to_be_in_viewport(ratio=0.99)
    await visitor.button("To the end").click()
    await expect(visitor.page.locator(".pane header")).to_contain_text("104")

    await visitor.open(f"daily/{VARIANT}/2026-03-11")
    await visitor.link("See the days that had one").click()
    await visitor.sees("10 March 2026")
    visitor.forgive("status of 404")


async def test_after_midnight_a_sealed_day_says_what_it_waits_for(site, visit):
    await site.pass_time(HALF_A_DAY_S - 60)
    await site.post(f"{DAILY}/today/attempt", await site.sign_up())
    visitor = await visit(site)
    await visitor.open(f"daily/{VARIANT}/2026-03-10")
    await visitor.sees("at midnight UTC")
    await site.pass_time(120)
    await visitor.page.reload()
    await visitor.sees("Replays open once its last attempt has ended.")


async def test_a_link_opens_as_a_chat_gives_it(site, visit):
    race = await site.lobby([await site.sign_up()], seats=2)
    visitor, id = await visit(site), race["id"]
    for pasted, landmark in {
        f"#/race/{id}.": "Join the race",
        "#/Rules/Thieves-Rush!": "Practise Thieves Rush",
        f"#/race/{id})": "Join the race",
        f"#/daily/{VARIANT}/Today?Bots=True,": "Programs that sign up as bots",
        f"#/Race/{id.upper()}”>": "Join the race",
        "docs/": "Rushdeck API",
        f"%23/race/{id}": "Join the race",
    }.items():
        await visitor.page.goto(f"{site.url}/{pasted}")
        await expect(visitor.page.get_by_text(landmark).first).to_be_visible()


async def test_the_front_page_follows_an_attempt_that_begins_elsewhere_and_is_resigned_on_it(
    site, visit
):
    ada = await site.sign_up()
    visitor = await visit(site, ada)
    await visitor.open()
    await visitor.sees("No public races")
    await site.post(f"{DAILY}/today/attempt", ada)
    await site.pass_time(10)
    await expect(visitor.button("Resume today's deal")).to_be_visible()
    await visitor.resign()
    await visitor.sees("You placed 0 cards")
