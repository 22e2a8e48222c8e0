"""From a player's report to the moderators' console, and back to the player."""

import pytest
from playwright.async_api import expect

from rushdeck.app.wiring import create_admin
from tests.support.competition import VARIANT, attempt
from tests.support.moderation import logged, new_moderator, plant_evidence
from tests.web.rounds import MARKUP
from tests.web.visitor import PHONE, PHONE_ON_ITS_SIDE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def send_reason(visitor, reason):
    await visitor.page.get_by_role("dialog").locator("[name=reason]").fill(reason)
    await visitor.page.keyboard.press("Enter")


async def submit(visitor, opener, reason):
    await visitor.button(opener).click()
    await send_reason(visitor, reason)
    await expect(visitor.page.get_by_role("dialog")).to_have_count(0)


async def poll_now(visitor):
    await visitor.page.evaluate("dispatchEvent(new Event('online'))")


def tab(visitor, name):
    return visitor.page.get_by_role("navigation", name="Moderation").get_by_role("link", name=name)


async def test_a_report_leads_to_a_strike_that_changes_the_board_and_is_logged(site, visit):
    ada, eve = await site.sign_up("Ada"), await site.sign_up("Eve")
    await attempt(site, ada, cards=1)
    await plant_evidence(site, await attempt(site, eve, cards=2))
    player = await visit(site, ada, device=PHONE)
    await player.open(f"daily/{VARIANT}/today")
    board = player.page.locator(".board tbody th a")
    await expect(board).to_have_text(["Eve", "Ada"])
    await player.button("Report a result").tap()
    await send_reason(player, MARKUP)
    await player.is_told("Thank you")

    mo = await new_moderator(site, "Mo")
    moderator = await visit(site, mo)
    await moderator.open(f"player/{mo.id}")
    await moderator.link("Moderation").click()
    await moderator.link("Reports: 1").click()
    await moderator.link("Review").click()
    await expect(moderator.region("Open reports")).to_contain_text(MARKUP)
    await moderator.confirm("Open the sealed replay", "Open it")
    await moderator.button("Show move 2").click()
    await expect(moderator.page.locator(".pane-count")).to_contain_text("2 /")
    assert await moderator.accessibility_faults() == []
    await submit(moderator, "Strike", "A script.")
    await expect(moderator.region("Open reports")).to_have_count(0)
    await player.page.reload()
    await expect(board).to_have_text(["Ada"])

    await tab(moderator, "Log").click()
    entries = moderator.page.get_by_role("listitem")
    await expect(entries).to_contain_text(
        ["Mo struck a result of Eve", "Mo opened a sealed replay"]
    )
    await expect(entries.first).to_contain_text("A script.")
    await moderator.confirm("Undo", "Put it back")
    await expect(entries.first).to_contain_text("Mo put back a result of Eve")
    await player.page.reload()
    await expect(board).to_have_text(["Eve", "Ada"])


async def test_a_reported_name_is_changed_and_given_back(site, visit):
    turnip, player = await site.sign_up("Turnip"), await visit(site, await site.sign_up())
    await player.open(f"player/{turnip.id}")
    await submit(player, "Report", "A rude name.")
    await player.open("moderation")
    await player.sees("Only this server's moderators")
    player.forgive("403")

    moderator = await visit(site, await new_moderator(site), device=PHONE)
    await moderator.open("moderation/reports")
    await submit(moderator, "Rename", "A vegetable.")
    await moderator.sees("No report is waiting")
    await tab(moderator, "Log").click()
    await moderator.sees(f"from Turnip to Player {turnip.id[:6]}")
    await moderator.confirm("Undo", "Give it back")
    await moderator.sees(f"from Player {turnip.id[:6]} to Turnip")
    assert (await site.get("/me", turnip))["player"]["name"] == "Turnip"


async def test_a_banned_guest_is_told_why_and_keeps_their_name_for_afterwards(site, visit):
    player = await visit(site, await site.sign_up("Ева"))
    await player.open(f"race/{(await site.lobby([await site.sign_up()], seats=2))['id']}")
    await player.sees("Ева")
    moderator = await visit(site, await new_moderator(site))
    await moderator.open("moderation/players")
    await moderator.page.get_by_label("Name or id").fill("ев")
    await expect(moderator.page.get_by_role("listitem")).to_have_count(1)
    await moderator.link("Ева").click()
    await moderator.sees("A guest since")
    await moderator.page.go_back()
    await expect(moderator.page.get_by_label("Name or id")).to_have_value("ев")
    await moderator.link("Ева").click()
    await submit(moderator, "Ban", MARKUP)
    await moderator.sees("Banned until")
    assert await moderator.accessibility_faults() == []

    await site.pass_time(1)
    await player.sees(f"until 2026-03-17 12:00 UTC. Reason: {MARKUP}")
    await expect(player.page.locator(".whoami")).to_have_text("Ева")
    await moderator.confirm("Lift the ban", "Lift it")
    await moderator.sees("lifted the ban on")
    await player.open()
    await player.page.reload()
    await player.sees("Daily challenge")
    player.forgive("403")


async def test_a_report_needs_a_chosen_player_and_counts_once(site, visit):
    leader, eve = await site.sign_up("Ada"), await site.sign_up("Eve")
    await attempt(site, leader, cards=2)
    race = await attempt(site, eve, cards=1)
    player = await visit(site, await site.sign_up(), device=PHONE)
    await player.open(f"daily/{VARIANT}/today")
    for reason, answer in (("Too  fast. ", "Thank you"), ("Really!", "reported this before")):
        # Two quick taps on one spot would be a double tap, whose second is ignored.
        await player.button("Report a result").click()
        await send_reason(player, reason)
        await player.sees("Choose the player.")
        await player.page.get_by_role("dialog").get_by_label("Player").select_option(label="Eve")
        await send_reason(player, reason)
        await player.is_told(answer)
    (report,) = (await site.get("/moderation/reports", await new_moderator(site)))["reports"]
    assert (report["race_id"], report["count"]) == (race["id"], 1)


async def test_a_second_tap_on_dismiss_leaves_the_next_report_alone(site, visit):
    mo, reporter = await new_moderator(site), await site.sign_up()
    for accused in (await site.sign_up("Turnip"), await site.sign_up("Parsnip"), mo):
        await site.post("/reports", reporter, player=accused.id, reason="A vegetable.")
    moderator = await visit(site, mo, device=PHONE)
    await moderator.open("moderation/reports")
    await moderator.sees("This is about you")
    buttons = moderator.page.get_by_role("button", name="Dismiss the report")
    await expect(buttons).to_have_count(2)
    answer = moderator.page.get_by_role("dialog").get_by_role("button", name="Dismiss")
    async with moderator.animations_paused():
        await buttons.first.tap()
        await moderator.tap_blindly(answer)
    await answer.tap()
    await expect(buttons).to_have_count(1)
    await moderator.sees("The name of Parsnip")
    assert await logged(site, mo) == ["dismiss_report"]


async def test_a_ban_does_not_silently_replace_another_moderators(site, visit):
    mo, max_, eve = await new_moderator(site), await new_moderator(site), await site.sign_up("Eve")
    race = await attempt(site, eve, cards=1)
    moderator = await visit(site, mo)
    await moderator.open(f"moderation/result/{race['id']}/0")
    await moderator.button("Ban").click()
    await moderator.look_away()  # So that no poll tells the page first.
    await site.post("/moderation/bans", max_, player=eve.id, reason="A script.")
    await send_reason(moderator, "Rude.")
    await moderator.sees("Their ban has just changed")
    await moderator.look_back()
    await expect(moderator.page.get_by_role("dialog")).to_contain_text("for good. A script.")
    assert await logged(site, mo, "reason") == [("ban", "A script.")]

    await send_reason(moderator, "A script, and rude.")
    await expect(moderator.page.get_by_role("dialog")).to_have_count(0)
    await expect(moderator.region("Result")).to_contain_text("for good. A script, and rude.")
    await expect(moderator.region("Result").get_by_role("heading")).to_have_text("Eve")
    await moderator.page.close()
    moderator.forgive("status of 404")  # Asking whether the result has evidence.


async def test_a_bans_dialog_fits_a_phone_on_its_side(site, visit):
    eve = await site.sign_up("Evangeline Wolkenstein")
    moderator = await visit(site, await new_moderator(site), PHONE_ON_ITS_SIDE)
    await moderator.open(f"moderation/player/{eve.id}")
    await moderator.button("Ban").tap()
    answer = moderator.page.get_by_role("dialog").get_by_role("button", name="Ban")
    await expect(answer).to_be_in_viewport(ratio=0.99)


async def test_the_log_offers_no_undo_of_a_rename_that_is_out_of_date(site, visit):
    mo, turnip = await new_moderator(site), await site.sign_up("Turnip")
    await site.post("/moderation/renames", mo, player=turnip.id, name="Nobody", reason="Rude.")
    assert (await site.request("PATCH", "/me", turnip, json={"name": "Rose"})).is_success
    moderator = await visit(site, mo)
    await moderator.open("moderation/log")
    await moderator.sees("renamed Rose")
    await expect(moderator.button("Undo")).to_have_count(0)


async def test_an_open_console_says_when_it_is_cut_off_and_closes_for_a_former_moderator(
    site, proxy, visit
):
    mo = await new_moderator(site)
    moderator = await visit(proxy, mo)
    await moderator.open("moderation")
    await moderator.sees("Races running")
    with proxy.outage():
        await poll_now(moderator)
        await moderator.sees("This may be out of date")
    await expect(moderator.text("This may be out of date")).to_have_count(0)

    await create_admin(site.db, site.clock).set_moderator(mo, False)
    await poll_now(moderator)
    await moderator.sees("Only this server's moderators")
    await expect(moderator.text("Races running")).to_have_count(0)
    await moderator.page.close()
    moderator.forgive("403|ERR_|WebSocket")


async def test_the_front_page_fetches_none_of_the_console(site, visit):
    moderator, fetched = await visit(site, await new_moderator(site)), []
    moderator.page.on("request", lambda request: fetched.append(request.url))
    await moderator.open()
    await moderator.sees("Daily challenge")
    assert fetched
    assert [url for url in fetched if "moderation" in url] == []
