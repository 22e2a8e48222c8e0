import asyncio

import pytest
from playwright.async_api import expect

from tests.support.proxy import Proxy
from tests.web.practice import GOLD, OPENING, practice

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def is_hinted(site, race):
    return (await site.get(f"/races/{race['id']}"))["hinted"]


def marked_cards(visitor):
    return visitor.page.locator(".card[data-suggested]")


async def test_the_first_hint_asks_and_each_shows_the_servers_next_move(site, visit):
    visitor, race, guest = await practice(site, visit)
    twin = await site.race([guest], variant=GOLD, seed=OPENING["seed"])
    first, *_ = (await site.post(f"/races/{twin['id']}/hint", guest))["moves"]
    assert first == "t7>t6"

    await visitor.button("Hint").click()
    await visitor.sees("This game will then set no record.")
    await visitor.button("Not now").click()
    assert not await is_hinted(site, race)

    await visitor.confirm("Hint", "Show a hint")
    await visitor.is_told("Move the 10 of hearts onto the jack of spades.")
    await expect(marked_cards(visitor)).to_have_attribute("data-card", "TH")
    await expect(visitor.page.locator(".spot[data-suggested]")).to_have_attribute(
        "data-place", "t6"
    )
    assert await is_hinted(site, race)
    await visitor.play([first], visitor.drag)
    await expect(visitor.page.locator("[data-suggested]")).to_have_count(0)

    await visitor.page.reload()
    await visitor.is_dealt()
    await visitor.page.keyboard.press("h")
    await expect(visitor.page.locator(".spot[data-suggested]")).to_be_attached()
    await visitor.resign()
    await visitor.sees("Played with hints, so it sets no record.")


async def test_a_hint_for_a_position_that_has_passed_is_not_shown(site, visit):
    visitor, _, _ = await practice(site, visit)
    answered, moved = asyncio.Event(), asyncio.Event()

    async def answer_late(route):
        response = await route.fetch()
        answered.set()
        await moved.wait()
        await route.fulfill(response=response)

    await visitor.page.route("**/hint", answer_late)
    await visitor.confirm("Hint", "Show a hint")
    await answered.wait()
    await visitor.play(["d"], visitor.type)
    moved.set()
    await expect(visitor.button("Hint")).to_have_attribute("aria-busy", "false")
    await expect(visitor.page.locator("[data-suggested]")).to_have_count(0)


async def test_a_hint_waits_for_unsent_moves(site, visit, cleanup):
    proxy = await cleanup.enter_async_context(Proxy(site.url))
    visitor, _, _ = await practice(site, visit, via=proxy)
    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url))
    with proxy.holding():
        await visitor.type("t7>t6")
        await visitor.confirm("Hint", "Show a hint")
        await expect(visitor.button("Hint")).to_have_attribute("aria-busy", "true")
        assert [url for url in asked if url.endswith("/hint")] == []
    await expect(visitor.page.locator(".spot[data-suggested]")).to_be_attached()
    await expect(visitor.page.locator("#announcer")).not_to_contain_text("Move the 10 of hearts")


async def test_a_race_and_a_daily_have_no_hint_button(site, visit):
    guest, rival = await site.guests(2)
    race = await site.race([guest, rival])
    daily = await site.post(f"/daily/{GOLD}/today/attempt", guest)
    await site.pass_time(daily["countdown_s"])
    visitor = await visit(site, guest)
    for game, label in ((race, "Thieves Rush"), (daily, "Daily challenge")):
        await visitor.sit(game)
        await expect(visitor.page.locator(".hud")).to_contain_text(label)
        await expect(visitor.button("Resign")).to_be_enabled()
        await expect(visitor.button("Hint")).to_have_count(0)
