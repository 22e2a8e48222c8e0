"""Taps and keys as people really make them."""

import pytest
from playwright.async_api import expect

from tests.support.vectors import games
from tests.web.practice import GOLD, MOVES, logged_moves, practice
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

# For each covered card of a pile, how far its rank reaches beneath the next card.
_RANKS_COVERED_PX = """(place) => {
  const { x } = document.querySelector(`[data-place=${place}]`).getBoundingClientRect();
  const top = (card) => card.getBoundingClientRect().top;
  const cards = [...document.querySelectorAll(".card")]
    .filter((card) => Math.abs(card.getBoundingClientRect().x - x) < 1)
    .sort((a, b) => top(a) - top(b));
  return cards.slice(1).map((cover, i) =>
    cards[i].querySelector(".art-rank").getBoundingClientRect().bottom - top(cover));
}"""


async def moves_made(site, visitor, race, guest):
    """The resignation goes behind every move that the page has made."""
    await visitor.resign()
    await visitor.sees("Deal again")
    return await logged_moves(site, race, guest)


async def test_a_held_key_draws_once(site, visit):
    visitor, race, guest = await practice(site, visit)
    await visitor.page.locator("[data-place=stock]").focus()
    for n, key in enumerate(("Enter", "d"), 1):
        await visitor.page.keyboard.down(key)
        await visitor.has_confirmed(n)
        await visitor.hold(key)
    assert await moves_made(site, visitor, race, guest) == ["d", "d"]


async def test_a_tap_that_slides_is_a_move_and_a_longer_drag_is_not(site, visit):
    visitor, race, guest = await practice(site, visit, played=MOVES[:3], device=PHONE)
    for n, (move, dx, dy) in enumerate([("t7>f", 8, 0), ("t0>t2", 0, 18), ("t4>t6x2", -18, 0)], 4):
        (x, y), _ = await visitor.points(move)
        await visitor.touch((x, y), (x, y + 30))
        await visitor.touch((x, y), (x + dx, y + dy))
        await visitor.has_confirmed(n)
    assert await moves_made(site, visitor, race, guest) == [*MOVES[:3], "t7>f", "t0>t2", "t4>t6x2"]


async def test_a_tap_just_after_one_that_moved_nothing_is_a_move(site, visit):
    visitor, race, guest = await practice(site, visit, played=MOVES[:3])
    (x, y), _ = await visitor.points("t7>f")
    before = await visitor.table()
    await visitor.click_at((x, y - 12), 2e9)  # A face-down card of the same pile.
    assert await visitor.table() == before
    await visitor.click_at((x, y), 2e9 + 0.2)
    assert await moves_made(site, visitor, race, guest) == [*MOVES[:3], "t7>f"]


async def test_a_double_click_that_closes_a_dialog_plays_nothing_beneath(site, visit):
    visitor, race, guest = await practice(site, visit)
    await visitor.button("Style").click()
    await visitor.button("Close").hover()
    point, _ = await visitor.points("d")
    for at in (2e9, 2e9 + 0.2):
        await visitor.click_at(point, at)
        await expect(visitor.page.get_by_role("dialog")).to_be_hidden()
    assert await moves_made(site, visitor, race, guest) == []


async def test_the_keys_work_on_a_russian_layout(site, visit):
    visitor, race, guest = await practice(site, visit, played=MOVES[:3])
    keys = [("8", "Digit8"), ("\u0430", "KeyF"), ("\u0432", "KeyD")]
    for key, code in keys:
        await visitor.press_as(key, code)
    await visitor.press_as("?", "Digit7")
    await visitor.button("Close").click()
    await expect(visitor.page.locator(".lifted")).to_have_count(0)
    await visitor.press_as(",", "KeyD")  # On a Latin layout, a key means what it shows.
    assert await moves_made(site, visitor, race, guest) == [*MOVES[:3], "t7>f", "d"]


async def test_a_question_mark_leaves_an_open_dialog_alone(site, visit):
    visitor, _, _ = await practice(site, visit)
    await visitor.button("Resign").click()
    await visitor.page.keyboard.press("?")
    await visitor.button("Keep playing").click()
    await visitor.page.keyboard.press("?")
    await expect(visitor.page.get_by_role("dialog")).to_contain_text("Moving.")


async def test_every_rank_of_a_long_run_shows_on_a_low_screen(site, visit):
    game = games(GOLD)[19]
    played = [step["move"] for step in game["steps"][:63]]
    device = {**PHONE, "viewport": {"width": 844, "height": 340}}
    visitor, race, guest = await practice(site, visit, GOLD, game["seed"], played, device=device)
    piles = (await site.get(f"/races/{race['id']}/board", guest))["board"]["tableau"]
    place = next(f"t{i}" for i, pile in enumerate(piles) if len(pile["up"]) == 13)
    covered_px = await visitor.page.evaluate(_RANKS_COVERED_PX, place)
    assert len(covered_px) == 12
    assert max(covered_px) < 0
