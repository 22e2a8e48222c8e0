"""A race in a stock Firefox, which Playwright cannot drive."""

import asyncio

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.api import eventually
from tests.support.programs import find_program
from tests.support.vectors import line_ending_in
from tests.web.practice import stored_seat
from tests.web.visitor import PATIENCE_MS, POINTS, parts_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED, LINE = line_ending_in("won", "thieves-rush")
PREFERENCES = {
    # With no names and no proxy, Firefox reaches none of its own services.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
}


class FirefoxVisitor:
    """Selenium blocks, so each step runs in a thread while the server runs on the loop."""

    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(driver, PATIENCE_MS / 1000, poll_frequency=0.05)

    async def open(self, url):
        await asyncio.to_thread(self.driver.get, url)

    async def until(self, condition, *arguments):
        """Waits for a JavaScript expression to be truthy, and returns it."""
        return await asyncio.to_thread(
            self._wait.until,
            lambda driver: driver.execute_script(f"return {condition}", *arguments),
            f"{condition} {arguments}",
        )

    async def sees(self, words):
        await self.until("document.body.innerText.includes(arguments[0])", words)

    async def has_confirmed(self, n):
        await self.until(f"document.querySelector('.game[data-n=\"{n}\"] button[data-place]')")

    async def click(self, name):
        await self.until("!document.querySelector('dialog')?.getAnimations().length")
        path = f"(//button[normalize-space()={name!r}])[last()]"
        button = await asyncio.to_thread(self._wait.until, lambda d: d.find_element(By.XPATH, path))
        await asyncio.to_thread(button.click)

    async def drag(self, move):
        source, target, size = ("stock", "stock", 1) if move == "d" else parts_of(move)
        places = [source, "f3" if target == "f" else target, size]
        start, end = await self.until(f"({POINTS})(arguments[0])", places)
        actions = ActionChains(self.driver, duration=0)
        mouse = actions.w3c_actions.pointer_action
        mouse.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        await asyncio.to_thread(actions.perform)


@pytest.fixture
def firefox():
    options = FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(find_program("geckodriver"))) as driver:
        yield FirefoxVisitor(driver)


async def test_a_race_goes_on_after_an_outage(firefox, site, proxy):
    rival = await site.sign_up()
    race = await site.lobby([rival], seats=2, seed=SEED)
    await site.post(f"/races/{race['id']}/ready", rival)
    await firefox.open(f"{proxy.url}/#/race/{race['id']}")
    await firefox.click("Join the race")
    await firefox.sees("What shall we call you?")
    await firefox.click("Deal me in")
    await firefox.click("I'm ready")
    for n, move in enumerate(LINE[:3]):
        await firefox.has_confirmed(n)
        await firefox.drag(move)
    await firefox.has_confirmed(3)

    async def has_probed_often():
        return proxy.refused.count("/solitaire/healthz") >= 6

    with proxy.outage():
        await firefox.sees("Reconnecting")
        for move in LINE[3:5]:
            await firefox.drag(move)
        await firefox.sees("2 moves to send")
        await eventually(has_probed_often)
    # Firefox waits longer after each socket that fails, so only the first retry may open one.
    assert proxy.refused.count(f"/solitaire/api/v1/races/{race['id']}/ws") == 1

    await firefox.has_confirmed(5)
    await site.post(f"/races/{race['id']}/resign", rival)
    await firefox.click("Resign")
    await firefox.sees("Resign this game?")
    await firefox.click("Resign")
    await firefox.sees("You won the race!")
    seat = await stored_seat(site, race, 1)
    assert (seat["n"], seat["foundation"]) == (6, 2)
