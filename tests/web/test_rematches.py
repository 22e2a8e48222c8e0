"""A rematch reaches its players, keeps its settings, and says why when it is off."""

import pytest
from playwright.async_api import expect

from tests.web.steps import count_down, played_race, seat_becomes, shown_race

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def at_the_result(site, visit, guest, race):
    visitor = await visit(site, guest)
    await visitor.open(f"race/{race['id']}")
    await expect(visitor.page.locator(".standings")).to_be_visible()
    return visitor


async def test_a_rival_who_closed_the_result_hears_of_the_rematch(site, visit):
    ada, grace = await site.guests(2)
    race = await site.race([ada, grace], countdown_s=3)
    await site.pass_time(3)
    rival = await visit(site, grace)
    await rival.sit(race)
    await site.post(f"/races/{race['id']}/resign", ada)
    await rival.resign()
    await rival.sees("Replay")
    await rival.button("Close").click()

    asker = await at_the_result(site, visit, ada, race)
    await asker.button("Rematch").click()
    await expect(asker.seat_of(grace)).to_contain_text("Invited")
    await expect(rival.notice).to_contain_text("wants a rematch")
    await rival.button("Accept").click()
    await count_down(site, asker, rival)


async def test_an_asker_who_went_back_to_the_result_is_told_that_the_rematch_starts(site, visit):
    ada, grace = players = await site.guests(2)
    race = await played_race(site, players)
    rematch = await site.post(f"/races/{race['id']}/rematch", ada)
    visitor = await at_the_result(site, visit, ada, race)
    await expect(visitor.link("Go to the rematch")).to_be_visible()
    await site.post(f"/races/{rematch['id']}/ready", grace)
    await visitor.link("Go to the table").click()
    await visitor.is_dealt()


async def test_two_of_three_start_a_rematch_whose_asker_has_gone(site, visit):
    gone, grace, alan = players = await site.guests(3)
    race = await played_race(site, players)
    rematch = await site.post(f"/races/{race['id']}/rematch", gone)
    await site.post(f"/races/{rematch['id']}/leave", gone)
    rematch = await site.post(f"/races/{race['id']}/rematch", grace)
    visitor = await at_the_result(site, visit, alan, race)
    await visitor.button("Accept the rematch").click()
    await expect(visitor.seat_of(alan)).to_contain_text("Ready")
    await seat_becomes(site, rematch, 2, connected=True)
    await expect(visitor.button("Start now")).to_have_count(0)

    await site.pass_time(61)
    await expect(visitor.seat_of(alan)).to_contain_text("host")
    await expect(visitor.seat_of(grace)).to_contain_text("away")
    await visitor.button("Start now").click()
    await visitor.is_dealt()


async def test_an_offer_that_is_withdrawn_or_played_without_you_goes_with_the_reason(site, visit):
    ada, grace, alan = players = await site.guests(3)
    race = await played_race(site, players)
    visitor = await at_the_result(site, visit, alan, race)
    offer = visitor.button("Accept the rematch")

    rematch = await site.post(f"/races/{race['id']}/rematch", ada)
    await expect(offer).to_be_visible()
    await expect(visitor.notice).to_have_count(0)
    await site.post(f"/races/{rematch['id']}/cancel", ada)
    await visitor.sees("The rematch was withdrawn.")
    await expect(offer).to_have_count(0)

    rematch = await site.post(f"/races/{race['id']}/rematch", ada)
    await expect(offer).to_be_visible()
    await site.post(f"/races/{race['id']}/rematch", grace)
    await site.post(f"/races/{rematch['id']}/start", ada)
    await visitor.sees("The others started the rematch without you.")
    await expect(visitor.button("rematch")).to_have_count(0)


@pytest.mark.parametrize("offered", [True, False], ids=["after asking", "before being asked"])
async def test_there_is_no_rematch_with_a_rival_who_deleted_their_account(site, visit, offered):
    guest, rival = await site.guests(2)
    race = await played_race(site, [guest, rival])
    visitor = await at_the_result(site, visit, guest, race)
    if offered:
        await site.post(f"/races/{race['id']}/rematch", rival)
        await expect(visitor.button("Accept the rematch")).to_be_visible()
    assert (await site.request("DELETE", "/me", rival)).is_success
    if not offered:
        await visitor.button("Rematch").click()
    await visitor.sees("no longer on this server" if offered else "deleted")
    await expect(visitor.button("rematch")).to_have_count(0)
    visitor.forgive("status of 409")


@pytest.mark.parametrize(("seats", "button"), [(2, "Rematch"), (1, "Deal again")])
async def test_the_next_race_keeps_the_settings(site, visit, seats, button):
    players = await site.guests(seats)
    settings = {"time_limit_s": 420, "listed": True, "open": True, "title": "Friday"}
    difficulty = (await site.race(await site.guests(1)))["difficulty"]
    race = await played_race(site, players, difficulty=difficulty, **settings)
    visitor = await at_the_result(site, visit, players[0], race)
    await visitor.button(button).click()
    await visitor.sees("Invited" if seats == 2 else "7:00 left")
    following = await site.get(f"/races/{shown_race(visitor)['id']}")
    assert following["id"] != race["id"]
    assert {name: following[name] for name in settings} == settings
    assert following["chosen_difficulty"] == difficulty


async def test_an_old_result_deals_a_new_game_and_not_the_one_that_followed_it(site, visit):
    guest = await site.sign_up()
    race = await played_race(site, [guest])
    following = await site.post(f"/races/{race['id']}/rematch", guest)
    await site.post(f"/races/{following['id']}/resign", guest)
    visitor = await at_the_result(site, visit, guest, race)
    await visitor.button("Deal again").click()
    await visitor.is_dealt()
    await visitor.play(["d"], visitor.drag)
