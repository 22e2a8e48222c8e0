"""A person at a browser: they see the page, and use a mouse, a finger or keys."""

import asyncio
import contextlib
import json
import re
import time
from pathlib import Path

from playwright.async_api import expect

ROOT = Path(__file__).parent.parent.parent
AXE = ROOT / "node_modules/axe-core/axe.min.js"
PATIENCE_MS = 30_000
"""Only a failing test waits this long."""

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = {**PHONE, "viewport": {"width": 844, "height": 390}}

PLAIN_HOST = "table.test"
"""Another name for loopback, which the browser does not count as secure."""

CHROMIUM_FLAGS = [
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

# A point near the top edge of the card that is `size` from the top of a place, found as an eye
# would find it: by where the cards are drawn. Also the middle of the target's top card.
POINTS = """([from, to, size]) => {
  const box = (place) => document.querySelector(`[data-place=${place}]`).getBoundingClientRect();
  const source = box(from), target = box(to);
  const table = document.querySelector(".game .table").getBoundingClientRect();
  const tops = [...document.querySelectorAll(".game .card")]
    .map((card) => new DOMMatrix(card.style.transform))
    .filter(({ e, f }) => Math.abs(table.x + e - source.x) < 1 && table.y + f <= source.y + 1)
    .map(({ f }) => table.y + f)
    .sort((a, b) => b - a);
  const y = size > 1 ? tops[size - 1] : source.y;
  return [[source.x + source.width / 2, y + 4], [target.x + target.width / 2, target.y + 12]];
}"""

# Playwright's own waiting polls, which would double the length of a whole game.
_CONFIRMED = """(n) => new Promise((resolve) => {
  const watcher = new MutationObserver(() => check());
  const check = () => {
    if (document.querySelector(`.game[data-n="${n}"]`)) resolve(watcher.disconnect());
  };
  watcher.observe(document.body, { subtree: true, attributeFilter: ["data-n"], childList: true });
  check();
})"""

_SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""

_REPLACE_SESSION = """(saved) => {
  const key = `rushdeck:${location.pathname}:session`;
  localStorage.setItem(key, JSON.stringify(saved));
  dispatchEvent(new StorageEvent("storage", { key }));
}"""

expect.set_options(timeout=PATIENCE_MS)


def parts_of(move):
    """The source, the target and the number of cards."""
    source, target, size = re.fullmatch(r"(\w+)>(f|t\d)(?:x(\d+))?", move).groups()
    return source, target, int(size or 1)


class Visitor:
    def __init__(self, page, device, url):
        self.page, self._device, self.url = page, device, url
        self.complaints = []
        """Errors that the page threw or logged."""
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("console", self._note_error)

    def _note_error(self, message):
        # A page that has lost its socket probes the server, and expects that to fail.
        if message.type == "error" and not message.location["url"].endswith("/healthz"):
            self.complaints.append(message.text)

    @classmethod
    async def arrive(cls, context, url, guest=None):
        """`guest` is a player whom this browser already knows."""
        if guest:
            saved = {"player": {"id": guest.id, "name": guest.name}, "token": guest.token}
            await context.add_init_script(
                "localStorage.setItem(`rushdeck:${location.pathname}:session`, "
                f"{json.dumps(json.dumps(saved))})"
            )
        page = await context.new_page()
        return cls(page, await context.new_cdp_session(page), url)

    async def become(self, guest):
        """As when another tab signs in."""
        saved = {"player": {"id": guest.id, "name": guest.name}, "token": guest.token}
        await self.page.evaluate(_REPLACE_SESSION, saved)

    async def has_empty_outbox(self):
        return await self.page.evaluate(
            "localStorage.getItem(`rushdeck:${location.pathname}:outbox`) === '[]'"
        )

    async def another_tab(self):
        tab = await self.arrive(self.page.context, self.url)
        tab.page.on("pageerror", lambda error: self.complaints.append(error.stack))
        return tab

    async def look_away(self, hidden=True):
        """A headless tab is always in view, so the page is told otherwise."""
        await self.page.evaluate(_SET_HIDDEN, hidden)

    async def look_back(self):
        """The page then also reads the server's clock again."""
        await self.look_away(hidden=False)

    async def stop_clock(self):
        """The page's timers wait from now on."""
        await self.page.clock.pause_at(time.time() + PATIENCE_MS / 1000)

    def forgive(self, pattern):
        """Chromium itself logs every failed request, also one that the test meant to fail."""
        self.complaints[:] = [text for text in self.complaints if not re.search(pattern, text)]

    async def open(self, fragment=""):
        await self.page.goto(f"{self.url}/#/{fragment}")

    async def sit(self, race):
        await self.open(f"race/{race['id']}")
        await self.is_dealt()

    async def count_downloads(self):
        """A list that gets the bytes on the wire, headers included, of each answer from now on."""
        sizes = []
        self._device.on("Network.loadingFinished", lambda e: sizes.append(e["encodedDataLength"]))
        await self._device.send("Network.enable")
        return sizes

    async def is_dealt(self):
        await expect(self.page.locator("button[data-place=t0]")).to_be_attached()

    def button(self, name):
        return self.page.get_by_role("button", name=name).last

    def link(self, name):
        return self.page.get_by_role("link", name=name).last

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    @property
    def notice(self):
        return self.page.get_by_role("complementary", name="Notice")

    @property
    def own_races(self):
        return self.page.get_by_role("region", name="Your races").get_by_role("listitem")

    def seat_of(self, player):
        name = self.page.get_by_text(player.name, exact=True)
        return self.page.locator(".seats li").filter(has=name)

    def text(self, words):
        return self.page.locator("#app").get_by_text(words).filter(visible=True).first

    async def sees(self, words):
        await expect(self.text(words)).to_be_visible()

    async def is_told(self, words):
        """A toast can come and go between two looks, but its announcement stays."""
        await expect(self.page.locator("#announcer")).to_contain_text(words)

    def score(self, seat):
        return self.page.locator(f".track[data-seat='{seat}'] .track-score")

    async def table(self):
        """Every place, as a screen reader hears it."""
        spots = self.page.locator("[data-place]")
        return await spots.evaluate_all("spots => spots.map(spot => spot.ariaLabel)")

    async def has_confirmed(self, n):
        await asyncio.wait_for(self.page.evaluate(_CONFIRMED, n), PATIENCE_MS / 1000)

    async def points(self, move):
        if move in "dr":
            return await self.page.evaluate(POINTS, ["stock", "stock", 1])
        source, target, size = parts_of(move)
        return await self.page.evaluate(POINTS, [source, "f3" if target == "f" else target, size])

    async def mouse(self, *events, count=1):
        """Each is a kind, a point and perhaps a time. Sent together, they share a frame."""
        sending = [
            self._device.send(
                "Input.dispatchMouseEvent",
                {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "clickCount": count}
                | ({"timestamp": at[0]} if at else {}),
            )
            for kind, (x, y), *at in events
        ]
        await asyncio.gather(*sending)

    async def click_twice(self, move, gap_s, count):
        """`count` is 2 if the system takes them for a double-click."""
        point, _ = await self.points(move)
        # Given their times, so that a busy machine cannot stretch the gap between the clicks.
        for at, nth in ((2e9, 1), (2e9 + gap_s, count)):
            await self.click_at(point, at, nth)

    async def click_at(self, point, time_s, count=1):
        await self.mouse(
            ("Pressed", point, time_s), ("Released", point, time_s + 0.05), count=count
        )

    async def drag(self, move):
        start, end = await self.points(move)
        await self.mouse(("Pressed", start), ("Moved", end), ("Released", end))

    async def swipe(self, move):
        await self.touch(*await self.points(move))

    async def touch(self, start, end):
        for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            await self._device.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    async def tap(self, move):
        """Touch the move's cards, and leave the target to the game."""
        start, _ = await self.points(move)
        await self.page.touchscreen.tap(*start)

    async def tap_at(self, point, time_s):
        """Given its time, so that a busy machine cannot stretch the gap between two taps."""
        for kind, touches, at in (("Start", [point], time_s), ("End", [], time_s + 0.05)):
            points = [{"x": x, "y": y} for x, y in touches]
            event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": at}
            await self._device.send("Input.dispatchTouchEvent", event)

    async def tap_blindly(self, target):
        """Playwright's own tap would wait until the target takes it."""
        box = await target.bounding_box()
        await self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    @contextlib.asynccontextmanager
    async def animations_paused(self):
        """A new dialog stays new, however busy the machine is."""
        await self._device.send("Animation.setPlaybackRate", {"playbackRate": 0})
        yield
        await self._device.send("Animation.setPlaybackRate", {"playbackRate": 1})

    async def press_as(self, key, code):
        """Press the physical key `code` on a layout that has `key` there."""
        for kind in ("keyDown", "keyUp"):
            event = {"type": kind, "key": key, "code": code}
            await self._device.send("Input.dispatchKeyEvent", event)

    async def hold(self, key):
        for _ in range(20):
            await self.page.keyboard.down(key)
        await self.page.keyboard.up(key)

    async def type(self, move):
        places = ["d"] if move in "dr" else parts_of(move)[:2]
        for place in places:
            await self.page.keyboard.press(str((int(place[1]) + 1) % 10) if place[1:] else place)

    async def play(self, moves, how, first=1):
        for n, move in enumerate(moves, first):
            await how(move)
            await self.has_confirmed(n)

    async def resign(self):
        await self.button("Resign").click()
        await self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()

    async def confirm(self, button, answer):
        await self.button(button).click()
        question = self.page.get_by_role("dialog").last
        await question.get_by_role("button", name=answer, exact=True).click()

    async def accessibility_faults(self):
        """What axe-core finds serious or critical on the page as it stands."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        found = await self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        return [
            f"{fault['id']}: {node['html'][:120]} {node['failureSummary']}"
            for fault in found["violations"]
            for node in fault["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
