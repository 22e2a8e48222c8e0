"""Hosts, and lobbies whose players step away."""

import pytest
from playwright.async_api import expect

from tests.web.steps import count_down, enter_lobby, seat_becomes
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_host_removes_a_bot_and_a_player_and_cancels(site, visit):
    ada, grace, alan = await site.guests(3)
    race = await site.lobby([ada, grace], seats=3)
    host, guest = await visit(site, ada), await visit(site, grace, PHONE)
    await enter_lobby(host, race)
    await expect(host.seat_of(grace)).to_contain_text("Away")
    await enter_lobby(guest, race)
    await seat_becomes(site, race, 1, connected=True)
    await expect(host.seat_of(grace)).to_contain_text("Not ready")
    await expect(guest.button("Remove")).to_have_count(0)

    await host.button("Easy").click()
    await host.button("Remove Easy bot").click()
    await host.sees("1 free seat")
    await host.button(f"Remove {grace.name}").click()
    await guest.sees("The host removed you from this race.")
    await expect(guest.button("Join the race")).to_have_count(0)

    await host.button("Invite by name").click()
    await host.page.get_by_label("Find a player").fill(grace.name)
    await host.page.get_by_role("checkbox", name=grace.name).check()
    await host.page.get_by_role("button", name="Invite", exact=True).click()
    await host.button(f"Withdraw the invitation to {grace.name}").click()
    await guest.sees("Your invitation to this race was withdrawn.")
    await expect(guest.button("Join the race")).to_have_count(0)
    await site.post(f"/races/{race['id']}/invite", ada, players=[grace.id])
    await guest.button("Accept").tap()
    await site.post(f"/races/{race['id']}/join", alan)
    await expect(host.seat_of(alan)).to_be_visible()
    await host.button("Cancel the race").click()
    await host.button("Cancel it").click()
    await guest.sees("The host cancelled it.")
    await host.sees("Start a race")


async def test_an_invite_link_outlives_a_long_wait_and_says_when_it_closes(site, visit):
    guest, friend = await site.guests(2)
    race = await site.lobby([guest], seats=2)
    host = await visit(site, guest)
    await enter_lobby(host, race)
    await host.sees("This lobby closes in 24 h")
    await site.pass_time(2 * 3600)
    await host.look_back()
    await host.sees("This lobby closes in 22 h")
    visitor = await visit(site, friend)
    await enter_lobby(visitor, race)
    await visitor.button("Join the race").click()
    await expect(host.seat_of(friend)).to_be_visible()


async def test_a_listed_lobby_without_its_host_leaves_the_list_and_then_closes(site, visit):
    ada, passer_by = await site.guests(2)
    race = await site.lobby([ada], seats=3, listed=True)
    host, visitor = await visit(site, ada), await visit(site, passer_by)
    await enter_lobby(host, race)
    await seat_becomes(site, race, 0, connected=True)
    await visitor.open()
    await visitor.sees("1 of 3 seats")
    await host.page.close()
    await seat_becomes(site, race, 0, connected=False)

    await site.pass_time(61)
    await visitor.page.reload()
    await visitor.sees("No public races")
    await site.pass_time(7 * 60)
    await enter_lobby(visitor, race)
    await visitor.sees("It is off the public list while its host is away.")
    await visitor.sees("This lobby closes in 2 min")
    await site.pass_time(3 * 60)
    await visitor.sees("This lobby has closed")


async def test_ten_forgotten_lobbies_are_listed_and_closed_and_never_block_practice(site, visit):
    guest, friend = await site.guests(2)
    for _ in range(10):
        left = await site.lobby([guest, friend], seats=3)
        await site.post(f"/races/{left['id']}/leave", guest)
    for _ in range(9):
        await site.lobby([guest], seats=2)
    visitor = await visit(site, guest)
    await visitor.open()
    await visitor.button("Race a friend").click()
    await visitor.sees("Invite link")
    await visitor.page.go_back()
    await visitor.button("Show all 10").click()
    await expect(visitor.own_races).to_have_count(10)

    await visitor.button("Race a friend").click()
    await visitor.is_told("You already have 10 races waiting.")
    visitor.forgive("status of 429")
    await visitor.button("Practice").click()
    await visitor.is_dealt()
    await visitor.page.go_back()
    await visitor.resign()
    await visitor.button("Show all 10").click()
    await visitor.own_races.last.get_by_role("button", name="Close").click()
    await expect(visitor.own_races).to_have_count(9)
    await visitor.button("Race a friend").click()
    await visitor.sees("Invite link")


async def test_the_first_tab_recovers_when_a_second_one_is_closed(site, visit):
    guest, friend = await site.guests(2)
    race = await site.lobby([guest], seats=2, countdown_s=5)
    await site.post(f"/races/{race['id']}/ready", guest)
    first = await visit(site, guest)
    await enter_lobby(first, race)
    await seat_becomes(site, race, 0, connected=True)
    second = await first.another_tab()
    await enter_lobby(second, race)
    await first.sees("Disconnected")
    await second.page.close()
    await seat_becomes(site, race, 0, connected=False)
    await site.post(f"/races/{race['id']}/join", friend)
    await site.post(f"/races/{race['id']}/ready", friend)
    await count_down(site, first)
    await first.play(["d"], first.drag)


async def test_the_eleventh_lobby_and_the_thirteenth_seat_are_in_reach_on_a_phone(site, visit):
    guest, *crowd = await site.guests(13)
    await site.lobby(crowd, seats=13, listed=True, title="<b>The oldest</b>")
    await site.pass_time(1)
    for host in crowd[:10]:
        await site.lobby([host], seats=2, listed=True)
    visitor = await visit(site, guest, PHONE)
    await visitor.open()
    await visitor.button("Show more").tap()
    await visitor.link("<b>The oldest</b>").tap()
    await expect(visitor.button("Join the race")).to_be_in_viewport(ratio=1)
    await visitor.button("Join the race").tap()
    await expect(visitor.seat_of(guest)).to_be_in_viewport(ratio=1)
    await expect(visitor.button("I'm ready")).to_be_in_viewport(ratio=1)
