"""An entrant's way into each round, and what they see when it does not go to plan."""

from datetime import timedelta

import pytest
from playwright.async_api import expect

from tests.support.server import START
from tests.web.rounds import MARKUP, place_by_api, tournament
from tests.web.steps import count_down, shown_race
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def act(site, path, organiser):
    await site.post(path, organiser)
    await site.pass_time(0)


async def test_a_notice_on_any_page_leads_to_each_round(site, visit):
    olga, ann = await site.guests(2)
    rounds = [{"opens_at": (START + timedelta(minutes=6)).isoformat()}, {"window_s": 3600}]
    path, _ = await tournament(site, olga, [ann], rounds)
    entrant = await visit(site, ann, PHONE, timezone_id="Asia/Tokyo")
    await entrant.page.clock.install(time=START)
    await entrant.open()
    await expect(entrant.region("Your rounds")).to_contain_text("live on Tue 10 Mar, 21:06")
    await entrant.open("rules")
    await expect(entrant.notice).to_have_count(0)
    await entrant.page.clock.fast_forward("01:10")
    await expect(entrant.notice).to_contain_text(f"Round 1 starts at 21:06{MARKUP}")
    await entrant.link("Go to the tournament").click()
    await entrant.sees("You are in.")
    await expect(entrant.notice).to_have_count(0)
    await site.pass_time(360)
    await count_down(site, entrant)

    await entrant.open("rules")
    await act(site, f"{path}/end-round", olga)
    await act(site, f"{path}/start", olga)
    await expect(entrant.notice).to_contain_text("Round 2 is open")
    await entrant.link("Go to the tournament").click()
    await entrant.button("Play round 2").dblclick()
    await count_down(site, entrant)
    games = (await site.get(path, ann))["games"]
    assert [game["race_id"] for game in games[1:]] == [shown_race(entrant)["id"]]


async def test_a_player_who_stays_at_the_table_is_taken_to_the_next(site, visit):
    olga, ann, bob = await site.guests(3)
    path, page = await tournament(site, olga, [ann, bob], [{}, {}], break_s=60)
    entrant = await visit(site, ann, timezone_id="UTC")
    pocket = await visit(site, ann, PHONE)
    for device in (entrant, pocket):
        await device.open(page)
        await device.sees("You are in.")
    await pocket.look_away()
    await act(site, f"{path}/start", olga)
    await count_down(site, entrant)
    assert pocket.page.url.endswith(page)
    first = shown_race(entrant)

    await act(site, f"{path}/end-round", olga)
    await expect(entrant.page.get_by_role("dialog")).to_contain_text("Round 2 starts Tue 10 Mar")
    await site.pass_time(60)
    await count_down(site, entrant)
    assert shown_race(entrant) != first

    await entrant.open("rules")
    await entrant.sees("How to play")
    await site.pass_time(120)
    await entrant.is_told("you forfeited round 2")


async def test_a_page_that_lost_its_connection_says_so_and_catches_up(site, visit):
    olga, ann = await site.guests(2)
    path, page = await tournament(site, olga, [], [{"window_s": 3600}])
    visitor = await visit(site, ann, PHONE)
    await visitor.open(page)
    await visitor.sees("when the organiser says")
    await visitor.page.context.set_offline(True)
    await visitor.button("Join the tournament").click()
    await visitor.is_told("cannot be reached")
    await visitor.sees("This page may be behind")
    await act(site, f"{path}/start", olga)
    await visitor.page.context.set_offline(False)
    await expect(visitor.button("Play the deal")).to_be_visible()
    await expect(visitor.text("This page may be behind")).to_have_count(0)
    visitor.forgive("ERR_INTERNET_DISCONNECTED")


async def test_an_announcement_a_withdrawal_and_a_cancellation_reach_the_page(site, visit):
    olga, ann = await site.guests(2)
    path, page = await tournament(site, olga, [ann], [{}])
    organiser, entrant = await visit(site, olga, PHONE), await visit(site, ann)
    await organiser.open(page)
    await organiser.button("Announce").click()
    await organiser.page.get_by_role("textbox", name="Announcement").fill(f"{MARKUP}\nat eight")
    await organiser.button("Post it").dblclick()
    await expect(organiser.region("Announcements")).to_be_visible()
    await entrant.open(page)
    await expect(entrant.region("Announcements").locator("bdi")).to_have_text(
        [f"{MARKUP} at eight"]
    )
    await entrant.button("The deal of round 1").click()
    await entrant.sees((await site.get(path))["rounds"][0]["commitment"])
    await entrant.button("Close").click()
    await entrant.confirm("Withdraw", "Withdraw")
    await entrant.button("Join the tournament").click()
    await entrant.sees("You are in.")

    await act(site, f"{path}/start", olga)
    await expect(entrant.page.locator(".countdown")).to_be_visible()
    await organiser.confirm("Cancel the tournament", "Cancel it")
    await organiser.sees("This tournament was cancelled")
    await site.pass_time(0)
    await entrant.sees("This game was called off")
    await entrant.link("Back to the tournament").click()
    await entrant.sees("This tournament was cancelled")


async def test_long_standings_are_paged_and_find_their_viewer(site, visit):
    olga, *field = await site.guests(31)
    path, page = await tournament(site, olga, field, [{}])
    await act(site, f"{path}/start", olga)
    race = await site.post(f"{path}/rounds/1/attempt", field[0])
    await site.pass_time(10)
    for cards, who in enumerate(field[:3], 1):
        await place_by_api(site, race, who, cards)
    await act(site, f"{path}/end-round", olga)
    names = [row["player"]["name"] for row in (await site.get(f"{path}/standings"))["entries"]]
    (last,) = [who for who in field if who.name == names[29]]

    visitor = await visit(site, last, PHONE)
    await visitor.open(page)
    shown = visitor.region("Standings").locator("tbody bdi")
    await expect(shown).to_have_text(names[:25])
    steps = visitor.page.get_by_role("list", name="Podium").get_by_role("listitem")
    await expect(steps.get_by_role("link")).to_have_text([who.name for who in field[2::-1]])
    first, second, third = [await step.bounding_box() for step in await steps.all()]
    assert second["x"] + second["width"] < first["x"] < third["x"] - first["width"]
    assert await visitor.page.evaluate("document.documentElement.scrollWidth") == 390
    assert await visitor.accessibility_faults() == []
    await visitor.button("Next").click()
    await expect(shown).to_have_text(names[25:])
    await visitor.button("Previous").click()
    await expect(shown).to_have_text(names[:25])
    await visitor.page.get_by_role("radio", name="Find me").check()
    await expect(shown.last).to_have_text(last.name)
    async with visitor.page.expect_download() as download:
        await visitor.link("Download as CSV").click()
    assert len((await (await download.value).path()).read_text().splitlines()) == 31
