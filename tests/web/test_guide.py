"""The guided games, played by doing only what they say."""

import re

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE, PHONE_ON_ITS_SIDE

pytestmark = pytest.mark.asyncio(loop_scope="module")

GOLD_STEPS = ["t2>f", "t3>f", "t5>t4", "t4>t7x2", "t9>t2", "d", "w>f", "u"]
THIEVES_STEPS = ["t2>f", "t6>f", "t5>t4", "t9>t2", "d", "w>f", "u"]


async def has_done(visitor, steps):
    await expect(visitor.page.get_by_role("progressbar")).to_have_js_property("value", steps)


async def follow(visitor, moves, how):
    """The guide's text may change, but must neither move the table nor be cut off."""
    table = await visitor.page.locator(".table").bounding_box()
    for done, move in enumerate(moves, 1):
        await expect(visitor.page.locator("[data-suggested]").first).to_be_attached()
        assert await visitor.region("Guide").evaluate("e => e.scrollHeight <= e.clientHeight")
        await (visitor.button("Undo").click() if move == "u" else how(move))
        await has_done(visitor, done)
        assert await visitor.page.locator(".table").bounding_box() == table


async def finish(visitor):
    await visitor.button("Finish for me").click()
    await visitor.sees("Every card home!")


async def test_a_newcomer_finds_the_guide_wins_it_by_mouse_and_goes_on_to_practice(
    site, visit, axe
):
    visitor = await visit(site)
    await visitor.open()
    await visitor.link("New here?").click()
    await visitor.sees("Click the ace of hearts.")
    assert await visitor.accessibility_faults() == []
    await follow(visitor, GOLD_STEPS, visitor.drag)
    await finish(visitor)
    await visitor.button("Practise a whole deal").click()
    await visitor.page.get_by_role("dialog").get_by_role("textbox").press("Enter")
    await visitor.sees("Click a card to play it")
    await expect(visitor.button("Hint")).to_be_enabled()
    await visitor.link("Home").click()
    await visitor.sees("Solitaire is a")
    await expect(visitor.link("New here?")).to_have_count(0)


@pytest.mark.parametrize(
    ("device", "variant", "moves"),
    [(PHONE, "double-gold-rush", GOLD_STEPS), (PHONE_ON_ITS_SIDE, "thieves-rush", THIEVES_STEPS)],
    ids=["upright", "on its side"],
)
async def test_taps_alone_win_it_with_no_connection(site, visit, device, variant, moves):
    visitor = await visit(site, device=device)
    await visitor.open(f"rules/{variant}")
    await visitor.link("guided game").tap()
    await visitor.sees("Tap the ace of hearts.")
    await visitor.page.context.set_offline(True)
    await follow(visitor, moves, visitor.tap)
    await finish(visitor)


async def test_the_keys_that_it_names_win_it(site, visit):
    visitor = await visit(site)
    await visitor.open("learn/thieves-rush")
    await visitor.is_dealt()
    for done in range(1, len(THIEVES_STEPS) + 1):
        for key in await visitor.region("Guide").locator("kbd").all_text_contents():
            await visitor.page.keyboard.press(key.lower())
        await has_done(visitor, done)
    await visitor.page.keyboard.press("Enter")
    await visitor.sees("Every card home!")
    await visitor.page.keyboard.press("Tab")
    await visitor.page.keyboard.press("Enter")
    await expect(visitor.page).to_have_title(re.compile("Learn Double Gold Rush"))
    await has_done(visitor, 0)


async def test_another_move_changes_nothing_and_the_guide_can_be_left_midway(site, visit):
    visitor = await visit(site)
    await visitor.open("learn/double-gold-rush")
    await visitor.is_dealt()
    before = await visitor.table()
    await visitor.type("d")
    await visitor.is_told("follow the guide")
    assert await visitor.table() == before
    await visitor.link("Leave").click()
    await visitor.sees("New here?")
