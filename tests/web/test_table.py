"""Playing cards: by mouse, finger and key."""

import time

import pytest
from playwright.async_api import expect

from rushdeck.rules import VARIANTS, deal, has_legal_move, parse_move, play
from rushdeck.solver.advice import is_stuck
from tests.support.vectors import VARIANT_IDS, games, line_ending_in
from tests.web.practice import GOLD, MOVES, logged_moves, practice
from tests.web.visitor import PHONE, PHONE_ON_ITS_SIDE

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("variant", VARIANT_IDS)
async def test_a_game_is_won_with_the_mouse(site, visit, variant):
    seed, line = line_ending_in("won", variant)
    small_window = {"viewport": {"width": 900, "height": 640}}
    visitor, race, _ = await practice(site, visit, variant, seed, device=small_window)
    await visitor.play(line, visitor.drag)
    await visitor.sees("Every card home!")
    replay = await site.get(f"/races/{race['id']}/replay")
    assert [event["move"] for event in replay["seats"][0]["events"]] == line


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
async def test_a_finger_drags_cards_and_taps_them_to_their_best_place(site, visit, device):
    visitor, race, guest = await practice(site, visit, device=device)
    await visitor.play(MOVES[:3], visitor.swipe)
    await visitor.play(["t7>f", "t4>t6x2", "d"], visitor.tap, first=4)
    assert await logged_moves(site, race, guest) == [*MOVES[:3], "t7>f", "t4>t6x2", "d"]


async def test_keys_play_every_kind_of_move(site, visit):
    visitor, race, guest = await practice(site, visit)
    await visitor.play(MOVES[:20], visitor.type)
    assert await logged_moves(site, race, guest) == MOVES[:20]


async def test_arrows_and_enter_walk_the_table_and_the_move_is_announced(site, visit):
    visitor, race, guest = await practice(site, visit)
    for key in ("ArrowDown", "Enter", "ArrowRight", "ArrowRight", "Enter"):
        await visitor.page.keyboard.press(key)
    await visitor.is_told("7 of hearts to pile 3")
    await visitor.page.keyboard.press("u")
    await visitor.has_confirmed(2)
    assert await logged_moves(site, race, guest) == ["t0>t2", "u"]


async def test_only_legal_targets_light_up_and_a_wrong_drop_says_why(site, visit):
    visitor, race, guest = await practice(site, visit)
    before = await visitor.table()
    start, end = await visitor.points("t0>t5")
    await visitor.mouse(("Pressed", start), ("Moved", end))
    await expect(visitor.page.locator(".spot.target")).to_have_attribute("data-place", "t2")
    await visitor.page.clock.pause_at(time.time() + 15)  # So that the toast stays.
    await visitor.mouse(("Released", end))
    await visitor.sees("The 7 of hearts needs a black 8.")
    assert await visitor.table() == before
    assert await logged_moves(site, race, guest) == []


@pytest.mark.parametrize(
    ("gap_s", "count", "moves"),
    [(0.31, 2, 1), (0.45, 1, 1), (0.8, 2, 1), (0.55, 1, 2)],
    ids=["double-click", "uncounted like taps", "slow system setting", "two clicks"],
)
async def test_a_double_click_does_not_also_play_the_card_beneath(site, visit, gap_s, count, moves):
    seed, line = line_ending_in("won", GOLD)
    n = next(n for n, move in enumerate(line) if move == line[n + 1] == "w>f")
    visitor, race, guest = await practice(site, visit, GOLD, seed, line[:n], device=PHONE)
    await visitor.click_twice("w>f", gap_s, count)
    await visitor.resign()
    await visitor.sees("Deal again")
    assert await logged_moves(site, race, guest) == line[: n + moves]


async def test_a_double_click_on_the_stock_draws_twice(site, visit):
    visitor, race, guest = await practice(site, visit)
    await visitor.stop_clock()  # So that the server's answer counts as prompt.
    await visitor.click_twice("d", 0.1, 2)
    await visitor.has_confirmed(2)
    assert await logged_moves(site, race, guest) == ["d", "d"]


async def test_finish_for_me_plays_the_rest_and_the_win_is_celebrated(site, visit):
    seed, line = line_ending_in("won", GOLD)
    visitor, race, _ = await practice(
        site, visit, GOLD, seed, line[:-5], reduced_motion="no-preference"
    )
    await visitor.page.evaluate("""() => {
      const { animate } = Element.prototype;
      window.whirled = 0;
      Element.prototype.animate = function (...how) {
        window.whirled += this.matches(".card");
        return animate.apply(this, how);
      };
    }""")
    await visitor.button("Finish for me").click()
    await visitor.sees("Every card home!")
    assert await visitor.page.evaluate("whirled") == 104
    assert (await site.get(f"/races/{race['id']}"))["seats"][0]["status"] == "won"


async def test_the_first_to_clear_the_deal_has_won_without_waiting_for_the_rest(site, visit):
    seed, line = line_ending_in("won", GOLD)
    players = await site.guests(2)
    race = await site.race(players, variant=GOLD, seed=seed)
    await (await site.socket(race, players[0])).play(line[:-1])
    visitor = await visit(site, players[0])
    await visitor.sit(race)
    await visitor.drag(line[-1])
    await visitor.sees("You won the race!")
    await visitor.sees("1 still playing")


async def test_a_dead_end_offers_undo_and_a_way_out(site, visit):
    seed, line = line_to_a_dead_end()
    visitor, _, _ = await practice(site, visit, "thieves-rush", seed, line)
    notice = visitor.page.locator(".notice")
    await expect(notice).to_contain_text("A dead end")
    await notice.get_by_role("button", name="Undo").click()
    await visitor.has_confirmed(len(line) + 1)
    await expect(notice).to_be_hidden()
    await visitor.drag(line[-1])
    await visitor.button("Hide this notice").click()
    await expect(notice).to_be_hidden()
    await visitor.page.reload()
    await notice.get_by_role("button", name="End with").click()
    await visitor.sees("Deal again")


def line_to_a_dead_end():
    """A game that a move which can be undone leaves stuck, though moves remain."""
    for game in games("thieves-rush"):
        position, line = deal(VARIANTS["thieves-rush"], game["seed"]), []
        for step in game["steps"]:
            position = play(position, parse_move(step["move"]))
            line.append(step["move"])
            if is_stuck(position):
                if position.undo and has_legal_move(position):
                    return game["seed"], line
                break
    raise LookupError("No vector has such a dead end.")
