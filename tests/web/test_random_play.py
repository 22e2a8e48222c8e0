"""Random gestures over a failing network. The stored log must be what the screen showed.

`RUSHDECK_PLAY_SEEDS=100` runs that many seeds. A seed fixes the choices, but not the timing.
"""

import contextlib
import os
import random
import re

import pytest
from playwright.async_api import expect

from rushdeck.rules import VARIANTS, deal, parse_move, play
from rushdeck.rules.cards import RANKS, SUITS, card_name
from tests.support.api import eventually
from tests.support.vectors import VARIANT_IDS, games
from tests.web.practice import logged_moves, practice, stored_seat
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEEDS = range(int(os.environ.get("RUSHDECK_PLAY_SEEDS", "2")))
STEPS = 60
PILES = [f"t{number}" for number in range(10)]
UNSEEN = "card being turned"

_RECORD_TABLES = """(() => {
  let last;
  new MutationObserver(() => {
    const n = document.querySelector(".game")?.dataset.shownN;
    const places = [...document.querySelectorAll("[data-place]")].map((spot) => spot.ariaLabel);
    const table = JSON.stringify([n, places]);
    if (n && table !== last) recordTable(Number(n), places);
    last = table;
  }).observe(document, { subtree: true, attributeFilter: ["aria-label", "data-shown-n"] });
})()"""


class RandomPlayer:
    def __init__(self, rng, visitor, proxy, race):
        self.rng, self.visitor, self.proxy, self.race = rng, visitor, proxy, race
        self.page = visitor.page
        self.faults = contextlib.ExitStack()

    async def step(self):
        weights = {
            self.tap: 6,
            self.double_tap: 3,
            self.drag: 8,
            self.draw: 4,
            self.undo: 2,
            self.break_network: 3,
            self.restore_network: 2,
            self.reload: 1,
            self.leave_and_return: 1,
        }
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        print(action.__name__)  # Shown if the test fails.
        await action()

    async def point_on(self, place):
        point, _ = await self.visitor.points("d" if place == "stock" else f"{place}>f")
        return point

    async def tap(self):
        x, y = await self.point_on(self.rng.choice(["w", *PILES]))
        await self.visitor.touch((x, y), (x, y + self.rng.choice([0, 0, 12])))

    async def double_tap(self):
        point = await self.point_on(self.rng.choice(["stock", "w", *PILES]))
        for _ in range(2):
            await self.page.touchscreen.tap(*point)

    async def drag(self):
        """Lift cards until a place lights up, and drop them there."""
        for source in self.rng.sample(["w", *PILES], 5):
            x, y = start = await self.point_on(source)
            await self.visitor.mouse(("Pressed", start), ("Moved", (x, y + 25)))
            lit = self.page.locator(".spot.target")
            targets = await lit.evaluate_all("spots => spots.map((spot) => spot.dataset.place)")
            if targets:
                target = self.rng.choice(targets)
                _, end = await self.visitor.points(f"w>{'f' if target[0] == 'f' else target}")
                return await self.visitor.mouse(("Moved", end), ("Released", end))
            await self.visitor.mouse(("Moved", start), ("Released", start))

    async def draw(self):
        await self.page.touchscreen.tap(*await self.point_on("stock"))

    async def undo(self):
        await self.page.keyboard.press("u")

    async def break_network(self):
        match self.rng.choice(["stall", "lose answers", "outage"]):
            case "stall":
                self.faults.enter_context(self.proxy.holding())
            case "lose answers":
                self.proxy.loses_answers = True
            case "outage":
                self.faults.enter_context(self.proxy.outage())

    def end_faults(self):
        self.proxy.cut()
        self.faults.close()

    async def restore_network(self):
        self.end_faults()
        await self.page.evaluate("dispatchEvent(new Event('online'))")
        await expect(self.page.locator(".connection")).to_have_text("Live")

    async def reload(self):
        self.end_faults()
        await self.page.reload()
        await self.visitor.is_dealt()

    async def leave_and_return(self):
        await self.visitor.link("Home").click()
        await expect(self.page.locator(".game")).to_be_hidden()
        self.end_faults()
        if self.rng.random() < 0.5:
            await self.page.reload()
        await self.visitor.sit(self.race)

    async def resign(self):
        """Returns how many cards the page promised would count."""
        await self.visitor.button("Resign").click()
        question = await self.page.get_by_role("dialog").inner_text()
        await self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        await expect(self.page.get_by_text("Resign this game?")).to_be_hidden()
        if await self.page.locator("button[data-place]").count():
            # Refused, since the page is waiting for the server.
            await self.restore_network()
            await eventually(self.visitor.has_empty_outbox)
            return await self.resign()
        return int(re.search(r"stand at (\d+)", question)[1])


def labels_of(position):
    """The places as a screen reader should hear them, less their prefixes."""
    stock = f"{len(position.stock)} cards, pass {position.pass_number} of"
    tops = [position.waste[-1] if position.waste else None] + [
        RANKS[height - 1] + SUITS[slot // 2] if height else None
        for slot, height in enumerate(position.foundations)
    ]
    piles = [
        ", on ".join([*map(card_name, reversed(up)), *([f"{len(down)} face down"] if down else [])])
        for down, up in position.tableau
    ]
    return [stock, *(card_name(top) if top else "empty" for top in tops)] + [
        pile or "empty" for pile in piles
    ]


def shows(label, truth):
    said = re.sub(r"^.*?: |(?<= of) \d\. .*$", "", label)
    return re.fullmatch(r"\w+ of \w+".join(map(re.escape, said.split(UNSEEN))), truth)


@pytest.mark.parametrize("seed", SEEDS)
async def test_the_stored_log_is_what_the_screen_showed(site, proxy, visit, seed):
    rng = random.Random(seed)
    variant = VARIANT_IDS[seed % 2]
    deal_seed = rng.choice(games(variant))["seed"]
    visitor, race, guest = await practice(site, visit, variant, deal_seed, via=proxy, device=PHONE)
    tables = []
    await visitor.page.expose_function("recordTable", lambda n, places: tables.append((n, places)))
    await visitor.page.add_init_script(_RECORD_TABLES)
    await visitor.page.evaluate(_RECORD_TABLES)

    player = RandomPlayer(rng, visitor, proxy, race)
    with player.faults:
        for _ in range(STEPS):
            await player.step()
        promised = await player.resign()
        player.end_faults()
    if rng.random() < 0.5:
        await visitor.page.reload()
    await eventually(visitor.has_empty_outbox)
    await visitor.page.close()
    visitor.forgive("WebSocket connection|net::ERR_")

    seat = await stored_seat(site, race)
    assert (seat["status"], seat["foundation"]) == ("resigned", promised)
    positions = [deal(VARIANTS[variant], deal_seed)]
    for move in await logged_moves(site, race, guest):
        positions.append(play(positions[-1], parse_move(move)))
    # The resignation has a number too, and changes nothing.
    last = len(positions) - 1
    shown = {min(n, last) for n, _ in tables if n <= last + 1}
    assert last > 3
    assert max(n for n, _ in tables) <= last + 1
    assert shown >= set(range(1, last + 1))
    for n, places in tables:
        truth = labels_of(positions[min(n, last)])
        wrong = [pair for pair in zip(places, truth, strict=True) if not shows(*pair)]
        assert wrong == [], f"after move {n}"
