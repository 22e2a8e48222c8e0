"""Challenges, the notices that bring them, and ways to be left alone."""

import re

import pytest
from playwright.async_api import expect

from tests.support.proxy import Proxy
from tests.web.steps import count_down, enter_lobby, once_noticed, played_race, shown_race
from tests.web.visitor import DESKTOP, PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<i>Ada</i>"
COUNT_NOTES = """{
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { window.notes += 1; start.call(this, at); };
}"""


async def invite(site, host, *guests, **settings):
    return await site.lobby(
        [host], seats=1 + len(guests), invite=[guest.id for guest in guests], **settings
    )


def overlap(a, b):
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


async def test_two_players_are_found_by_name_and_one_accepts_from_another_page(site, visit):
    ada, grace, alan = [await site.sign_up(name) for name in (MARKUP, "Grace", "Alan")]
    host, guest = await visit(site, ada), await visit(site, grace, PHONE)
    await guest.open("rules")
    await host.open()
    await host.button("Challenge by name").click()
    for typed, name in (("gra", "Grace"), ("ALAN", "Alan")):
        await host.page.get_by_label("Find a player").fill(typed)
        await host.page.get_by_role("checkbox", name=name).check()
    await host.button("Challenge 2 players").dblclick()
    await expect(host.seat_of(grace)).to_contain_text("Invited")
    assert len((await site.get("/me/inbox", ada))["races"]) == 1

    await expect(guest.notice).to_contain_text(re.compile(f"{MARKUP}.? challenges you"))
    await guest.link("3 seats").tap()
    await expect(guest.seat_of(grace)).to_contain_text("Invited")
    await guest.button("Accept").tap()
    await expect(host.seat_of(grace)).to_contain_text("Ready")
    await site.post(f"/races/{shown_race(host)['id']}/decline", alan)
    await host.sees(re.compile("Alan.? declined"))
    await host.button("Start now").click()
    await count_down(site, host, guest)
    await guest.play(["d"], guest.tap)


async def test_a_newcomer_types_a_whole_name_and_presses_enter(site, visit):
    grace = await site.sign_up("Grace")
    await site.sign_up("Grace Hopper")
    visitor = await visit(site)
    await visitor.open()
    await visitor.button("Challenge by name").click()
    await visitor.button("Deal me in").click()
    await visitor.page.get_by_label("Find a player").fill("grace")
    await visitor.page.keyboard.press("Enter")
    await expect(visitor.seat_of(grace)).to_contain_text("Invited")
    await expect(visitor.page.locator(".seats li")).to_have_count(2)


async def test_challenging_a_challenger_by_name_leads_to_their_lobby(site, visit):
    guest, friend = await site.guests(2)
    race = await invite(site, friend, guest, variant="double-gold-rush")
    visitor = await visit(site, guest)
    await visitor.open()
    await expect(visitor.own_races).to_have_count(1)
    await visitor.button("Challenge by name").click()
    await visitor.page.get_by_label("Find a player").fill(friend.name)
    await visitor.page.keyboard.press("Enter")
    await expect(visitor.seat_of(guest)).to_contain_text("Invited")
    assert shown_race(visitor)["id"] == race["id"]


async def test_a_double_click_declines_one_invitation_and_a_withdrawn_one_goes(site, visit):
    guest, first, second = await site.guests(3)
    older = await invite(site, first, guest)
    await site.pass_time(1)
    await invite(site, second, guest)
    visitor = await visit(site, guest)
    await visitor.open("rules")
    await expect(visitor.notice).to_contain_text("+1 more")
    box = await visitor.button("Decline").bounding_box()
    point = (box["x"] + 20, box["y"] + 20)
    await visitor.mouse(("Pressed", point), ("Released", point))
    await expect(visitor.notice).to_contain_text(first.name)
    await visitor.mouse(("Pressed", point), ("Released", point), count=2)

    await visitor.button("Hide this notice").click()
    await visitor.open()
    await expect(visitor.own_races).to_contain_text([first.name])
    await expect(visitor.notice).to_have_count(0)

    host = await visit(site, first)
    await host.open()
    await host.button("Withdraw").click()
    await expect(visitor.own_races).to_have_count(0)
    await visitor.open(f"race/{older['id']}")
    await visitor.sees("The host cancelled it.")


async def test_a_ready_player_on_the_front_page_is_told_that_the_race_starts(site, visit):
    guest, friend = await site.guests(2)
    race = await site.lobby([guest], seats=2, countdown_s=5)
    visitor = await visit(site, guest)
    await enter_lobby(visitor, race)
    await visitor.button("I'm ready").click()
    await expect(visitor.seat_of(guest)).to_contain_text("Ready")
    await visitor.link("Rushdeck").click()
    await site.post(f"/races/{race['id']}/join", friend)
    await site.post(f"/races/{race['id']}/ready", friend)
    await expect(visitor.notice).to_contain_text("Your race is starting")
    await visitor.link("Leaderboards").click()
    await site.pass_time(5)
    await expect(visitor.notice).to_contain_text("Your race has started")
    await visitor.link("Go to the table").click()
    await visitor.is_dealt()
    await expect(visitor.notice).to_have_count(0)


async def test_a_tab_in_the_background_changes_its_title_and_chimes_only_if_asked(site, visit):
    guest, friend = await site.guests(2)
    race = await site.lobby([guest], seats=2, countdown_s=5)
    visitor = await visit(site, guest)
    # As the first release saved them.
    await visitor.page.add_init_script(
        "localStorage.setItem('rushdeck:/:preferences', JSON.stringify("
        "{theme: 'dark', fourColours: false, variant: 'thieves-rush', bot: 'easy'}))"
    )
    await visitor.page.add_init_script(COUNT_NOTES)
    await enter_lobby(visitor, race)
    await visitor.page.get_by_role("heading", name="Players").click()
    await visitor.look_away()
    await site.post(f"/races/{race['id']}/join", friend)
    await expect(visitor.page).to_have_title("(1) Your table is full · Rushdeck")
    assert await visitor.page.evaluate("notes") == 0

    await visitor.look_back()
    await expect(visitor.page).to_have_title("Lobby · Rushdeck")
    await visitor.page.get_by_label("Sound in the background").check()
    sample = await visitor.page.evaluate("notes")
    await visitor.button("I'm ready").click()
    await visitor.look_away()
    await site.post(f"/races/{race['id']}/ready", friend)
    await expect(visitor.page).to_have_title("(1) Your race is starting · Rushdeck")
    await site.pass_time(5)
    await expect(visitor.page).to_have_title("(1) Your race has started · Rushdeck")
    assert await visitor.page.evaluate("notes") == 2 * sample > 0


async def test_an_invitation_made_during_a_cut_arrives_and_is_answered_over_a_dialog(
    site, visit, cleanup
):
    guest, host = await site.guests(2)
    proxy = await cleanup.enter_async_context(Proxy(site.url, prefix="/solitaire"))
    visitor = await visit(proxy, guest)
    await visitor.sit(await site.race([guest]))
    await visitor.button("Rules").click()
    with proxy.holding():
        proxy.cut()
        race = await invite(site, host, guest)
    await visitor.button("Accept").click()
    await expect(visitor.seat_of(guest)).to_contain_text("Ready")
    assert shown_race(visitor)["id"] == race["id"]
    assert proxy.strays == []
    visitor.forgive("WebSocket connection")


async def test_accepting_in_the_middle_of_a_race_asks_before_leaving_it(site, visit):
    guest, rival, host = await site.guests(3)
    visitor = await visit(site, guest, PHONE)
    await visitor.sit(await site.race([guest, rival]))
    race = await invite(site, host, guest)
    await visitor.button("Accept").tap()
    await expect(visitor.notice).to_contain_text("Leave this game?")
    await visitor.button("Stay").click()
    await visitor.play(["d"], visitor.tap)
    assert (await site.get(f"/races/{race['id']}"))["seats"][1]["invited"]
    await visitor.button("Accept").click()
    await visitor.button("Leave").click()
    await expect(visitor.seat_of(guest)).to_contain_text("Ready")


async def test_a_recent_rival_is_challenged_blocked_and_unblocked(site, visit):
    guest, rival = await site.guests(2)
    await played_race(site, [guest, rival])
    visitor = await visit(site, guest)
    await visitor.open()
    await visitor.button(f"Challenge {rival.name}").click()
    await expect(visitor.seat_of(rival)).to_contain_text("Invited")
    await visitor.button(f"Withdraw the invitation to {rival.name}").click()
    await visitor.sees("1 free seat")
    await visitor.open()
    await visitor.button(f"Challenge {rival.name}").click()
    await expect(visitor.seat_of(rival)).to_contain_text("Invited")
    challenge = shown_race(visitor)
    await visitor.open()
    await expect(visitor.link("Invited")).to_be_visible()
    await site.post(f"/races/{challenge['id']}/decline", rival)
    await visitor.is_told("is not coming to your race")

    await invite(site, rival, guest)
    await visitor.open(f"player/{rival.id}")
    await expect(visitor.notice).to_be_visible()
    await visitor.button("Block").click()
    await expect(visitor.notice).to_have_count(0)
    again = {"variant": "thieves-rush", "invite": [guest.id]}
    assert await site.refused("POST", "/races", rival, json=again) == (403, "forbidden")

    await visitor.open("account")
    await visitor.button(f"Unblock {rival.name}").click()
    await visitor.sees("You can block a player on their profile")
    await invite(site, rival, guest)
    await expect(visitor.notice).to_contain_text(rival.name)


async def test_a_player_hides_their_presence_and_refuses_strangers(site, visit):
    shy, stranger = await site.guests(2)
    race = await site.race([shy], listed=True)
    owner, other = await visit(site, shy), await visit(site, stranger)
    await owner.open("account")

    async def is_online():
        return (await site.get(f"/players/{shy.id}"))["online"]

    await once_noticed(site, is_online)
    await other.open(f"player/{shy.id}")
    await other.sees("Online")
    await expect(other.link("Watch")).to_have_attribute("href", f"#/race/{race['id']}")

    for label in ("Show when I am online", "Refuse invitations from strangers"):
        async with owner.page.expect_response("**/me"):
            await owner.page.get_by_label(label).click()
    await owner.page.reload()
    await expect(owner.page.get_by_label("Refuse invitations")).to_be_checked()
    await other.page.reload()
    await other.button("Challenge").click()
    await other.is_told("invitations")
    await expect(other.text("Online")).to_have_count(0)
    await expect(other.link("Watch")).to_have_count(0)
    other.forgive("status of 403")


@pytest.mark.parametrize(("device", "theme"), [(DESKTOP, "dark"), (PHONE, "light")])
async def test_invitations_are_accessible_and_cover_no_card(site, visit, axe, device, theme):
    guest, rival = await site.sign_up(), await site.sign_up("W" * 20)
    await played_race(site, [guest, rival])
    practice = await site.race([guest])
    own = await site.lobby([guest], seats=3, invite=[rival.id])
    await invite(site, rival, guest, title="W" * 60, listed=True)
    visitor = await visit(site, guest, device, color_scheme=theme)

    async def inspect(landmark):
        await visitor.sees(landmark)
        await expect(visitor.notice).to_be_in_viewport(ratio=1)
        assert await visitor.accessibility_faults() == []
        width = await visitor.page.evaluate("document.documentElement.scrollWidth")
        assert width <= device["viewport"]["width"]

    await visitor.open()
    await expect(visitor.own_races).to_have_count(3)
    await visitor.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    await inspect("Recent rivals")
    await visitor.button("Challenge by name").click()
    await visitor.page.get_by_role("checkbox", name=rival.name).check()
    await inspect("Find a player")
    await enter_lobby(visitor, own)
    await inspect("Invited")
    await visitor.sit(practice)
    await inspect("challenges you")
    notice = await visitor.notice.bounding_box()
    for part in (".stage", ".actions"):
        assert not overlap(notice, await visitor.page.locator(part).bounding_box())


async def test_the_front_page_shows_an_invitation_once_and_accepting_shows_a_chosen_seed(
    site, visit
):
    guest, host = await site.guests(2)
    race = await invite(site, host, guest, seed="mine")
    await site.post(f"/races/{race['id']}/ready", host)
    visitor = await visit(site, guest, PHONE)
    await visitor.open()
    await expect(visitor.own_races).to_contain_text(["challenges you"])
    await visitor.is_told("challenges you")
    await expect(visitor.notice).to_have_count(0)
    await visitor.link("Set up a custom race").scroll_into_view_if_needed()
    await visitor.notice.get_by_role("button", name="Accept").tap()
    await visitor.sees("chose this deal's seed")
    await expect(visitor.page.locator("#announcer")).not_to_contain_text("challenges you")
    await visitor.button("I'm ready").tap()
    await visitor.is_dealt()
