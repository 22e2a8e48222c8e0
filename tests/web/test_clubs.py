"""Clubs, from the invite link to the league table."""

import pytest
from playwright.async_api import expect

from tests.support import competition
from tests.support.server import START
from tests.web.rounds import MARKUP, tournament
from tests.web.steps import count_down
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAME = "<b>Night</b> Owls"


async def downloaded_csv(visitor):
    async with visitor.page.expect_download() as download:
        await visitor.button("Download as CSV").click()
    return (await (await download.value).path()).read_text()


async def test_a_club_is_joined_by_its_link_until_that_is_replaced(site, visit):
    owner = await visit(site, await site.sign_up("Olga"))
    await owner.open("clubs")
    await owner.page.get_by_label("Club name").fill(NAME)
    await owner.page.keyboard.press("Enter")
    field = owner.page.get_by_label("Invite link")
    link = await field.input_value()
    await site.pass_time(1)

    newcomer = await visit(site, device=PHONE)
    await newcomer.page.goto(link)
    await expect(newcomer.page.get_by_role("heading", level=1)).to_have_text(NAME)
    await newcomer.button("Join the club").click()
    await newcomer.page.get_by_label("Your name").fill("Eve")
    await newcomer.button("Deal me in").click()
    await expect(newcomer.region("Members").get_by_role("link")).to_have_text(["Olga", "Eve"])
    assert await newcomer.accessibility_faults() == []

    await owner.confirm("Replace the link", "Replace it")
    await expect(field).not_to_have_value(link)
    await owner.button("Manage Eve").click()
    await owner.button("Make an admin").click()
    await expect(owner.region("Members")).to_contain_text("admin")
    await owner.button("Manage Eve").click()
    await owner.confirm("Remove from the club", "Remove")
    await expect(owner.region("Members").get_by_role("link")).to_have_text(["Olga"])

    await newcomer.page.goto(link)
    await expect(newcomer.page.get_by_role("alert")).to_contain_text("invite code")
    newcomer.forgive("status of 403")
    await owner.confirm("Leave the club", "Leave")
    await owner.sees("You are in no club yet")


async def test_a_club_has_its_own_daily_league_and_leaderboards(site, visit):
    olga, stranger = await site.sign_up("Olga"), await site.sign_up("Stranger")
    club = await site.post("/clubs", olga, name=NAME)
    await competition.attempt(site, stranger, cards=2, seconds=1)
    await competition.attempt(site, olga, cards=1, seconds=1)
    owner = await visit(site, olga, timezone_id="UTC")
    await owner.page.clock.install(time=START)

    await owner.open("daily")
    names = owner.page.locator(".board tbody bdi")
    await expect(names).to_have_text(["Stranger", "Olga"])
    await owner.page.get_by_label("Among").select_option(label=NAME)
    await expect(names).to_have_text(["Olga"])
    text = await downloaded_csv(owner)
    assert "Olga" in text
    assert "Stranger" not in text

    await owner.open(f"club/{club['id']}")
    await owner.link("Private daily").click()
    await owner.page.get_by_label("Start", exact=True).fill("2026-03-10T12:05")
    await owner.button("Create the tournament").click()
    await owner.sees("It repeats every day, by the clock in UTC")
    path = f"/tournaments/{owner.page.url.rsplit('/', 1)[1]}"
    await site.pass_time(300)
    race = await site.post(f"{path}/rounds/1/attempt", olga)
    await site.pass_time(competition.COUNTDOWN_S)
    await competition.play(site, race, olga, cards=1)
    await site.post(f"{path}/end-round", olga)
    await site.pass_time(1)

    await owner.page.reload()
    await owner.sees("Final standings")
    assert "Olga,1000" in await downloaded_csv(owner)
    await owner.link("Go to the current one").click()
    await expect(owner.region("Schedule")).to_contain_text("Wed 11 Mar, 12:05")
    await owner.link(NAME).click()
    league = owner.region("League table")
    await expect(league.locator("tbody td")).to_have_text(["1", "1", "1", "1000"])
    await owner.button("Earlier").click()
    await expect(league).to_contain_text("February 2026")
    await expect(league).to_contain_text("No points yet")


async def test_a_member_finds_the_clubs_tournament_on_any_device(site, visit):
    olga, ann = await site.guests(2)
    club = await site.post("/clubs", olga, name=NAME)
    await site.post(f"/clubs/{club['id']}/join", ann, invite_code=club["invite_code"])
    await site.request("PUT", "/me/password", ann, json={"password": "correct horse"})
    path, page = await tournament(site, olga, [], [{"window_s": 3600}], club=club["id"])
    await site.post(f"{path}/start", olga)

    phone = await visit(site, device=PHONE)
    await phone.open(page)
    await phone.page.get_by_role("alert").get_by_role("button", name="Sign in").click()
    await phone.page.get_by_label("Name").fill(ann.name)
    await phone.page.get_by_label("Password").fill("correct horse")
    await phone.page.keyboard.press("Enter")
    await expect(phone.button("Play the deal")).to_be_visible()
    phone.forgive("status of 403")

    await phone.open()
    await phone.region("Tournaments").get_by_role("link", name=MARKUP).click()
    await phone.button("Play the deal").click()
    await count_down(site, phone)
