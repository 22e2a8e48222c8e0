"""examples/host_site.py, and so the browser game mounted under a prefix in another site."""

import contextlib
import re
import sys

import pytest
from playwright.async_api import expect

from tests.support.hosts import HostProcess
from tests.support.subprocesses import run_program
from tests.web.visitor import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def follow_its_first_lines(example, database_url):
    """Runs the commands that come before the site's own, and returns the key that they export."""
    setup = example.read_text().split("\n\n")[1].splitlines()[:-1]
    script = "\n".join(['rushdeck() { "$PYTHON" -m rushdeck "$@"; }', *setup, "echo $SERVICE_KEY"])
    env = {"PYTHON": sys.executable, "RUSHDECK_DATABASE_URL": database_url}
    return (await run_program("sh", "-ec", script, env=env)).out.split()[-1]


async def test_a_user_of_the_site_is_sent_into_a_race_as_the_same_player_each_time(
    tmp_path, cleanup, visit
):
    example, database_url = ROOT / "examples/host_site.py", f"sqlite:///{tmp_path}/new.db"
    key = await follow_its_first_lines(example, database_url)
    command = (example, "{port}")
    site = HostProcess(database_url, command, prefix="/solitaire", env={"SERVICE_KEY": key})
    await cleanup.enter_async_context(contextlib.aclosing(site))
    await site.start()
    home = site.url.removesuffix("/solitaire")
    assert (await site.http.post(f"{home}/race")).headers["Location"] == "/"
    wrong = await site.http.post(f"{home}/login", data={"name": "Ada", "password": "klondike"})
    assert (wrong.status_code, dict(wrong.cookies)) == (401, {})
    assert (await site.refused("POST", "/players", json={"name": "Eve"}))[0] == 403

    async def arrive_in_a_lobby():
        ada = await visit(site)
        await ada.page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
        await ada.page.goto(home)
        await ada.page.get_by_label("Name").fill("Ada")
        await ada.page.get_by_label("Password").fill("patience")
        await ada.button("Log in").click()
        await ada.button("Race a bot").click()
        await expect(ada.page).to_have_url(re.compile(rf"{site.url}/#/race/\w+$"))
        return ada, f"/races/{ada.page.url.rpartition('/')[2]}"

    ada, race = await arrive_in_a_lobby()
    await ada.button("I'm ready").click()
    await ada.is_dealt()
    await ada.page.keyboard.press("d")
    await ada.has_confirmed(1)
    seat = (await site.get(race))["seats"][0]
    assert (seat["player"]["name"], seat["n"]) == ("Ada", 1)

    on_another_device, next_race = await arrive_in_a_lobby()
    assert (await site.get(next_race))["seats"][0]["player"] == seat["player"]
    await on_another_device.open()
    await expect(on_another_device.own_races).to_have_count(2)  # From the inbox's socket.
    assert key not in site.output
