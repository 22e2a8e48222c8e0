"""What the browser adds to the evidence, and what an organiser is shown of it."""

import pytest
from playwright.async_api import expect

from tests.support.evidence import play_at
from tests.support.tournaments import WINDOW, WINDOW_COUNTDOWN_S
from tests.web.deals import winning_line
from tests.web.rounds import tournament
from tests.web.steps import shown_race

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_an_organiser_strikes_a_round_that_one_browser_began_under_two_names(site, visit):
    olga, scout, cheat = [await site.sign_up(name) for name in ("Olga", "Scout", "<b>Cheat")]
    path, page = await tournament(site, olga, [scout, cheat], [WINDOW])
    await site.post(f"{path}/start", olga)

    player = await visit(site)
    for who in (scout, cheat):
        await player.page.goto(f"{site.url}/api/v1/variants")  # Where the game does not run.
        session = {"player": {"id": who.id, "name": who.name}, "token": who.token}
        await player.page.evaluate(
            "saved => localStorage.setItem('rushdeck:/:session', JSON.stringify(saved))", session
        )
        await player.open(page)
        await player.button("Play the deal").click()
        await player.page.wait_for_url("**/#/race/*")
        race = await site.get(f"/races/{shown_race(player)['id']}")
    await player.page.close()
    await site.pass_time(WINDOW_COUNTDOWN_S + 1)
    await play_at(site, race, cheat, winning_line(race), 0)
    await site.post(f"{path}/end-round", olga)
    await site.run_jobs()

    organiser = await visit(site, olga)
    await organiser.open(page)
    panel = organiser.region("Games to look at")
    await expect(panel).to_contain_text("<b>Cheat")
    await expect(panel).to_contain_text("in the same browser")
    await expect(panel.get_by_role("link", name="The attempt of Scout")).to_be_visible()
    await panel.get_by_role("button", name="Strike").click()
    await organiser.page.get_by_role("dialog").get_by_role("button", name="Strike").click()
    await expect(panel.get_by_role("button", name="Undo the strike")).to_be_visible()
    entries = (await site.get(f"{path}/standings"))["entries"]
    assert [e["player"]["id"] for e in entries if e["rounds"][0]["struck"]] == [cheat.id]
