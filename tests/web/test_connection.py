"""Play goes on through delay, lost connections, reloads and restarts."""

import pytest
from playwright.async_api import expect

from tests.support.process import ServerProcess
from tests.support.vectors import line_ending_in
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED, LINE = line_ending_in("won", "thieves-rush")


async def test_moves_show_before_the_server_answers_and_outlive_a_cut(site, proxy, visit):
    guest = await site.sign_up()
    race = await site.race([guest], seed=SEED)
    visitor = await visit(proxy, guest)
    await visitor.sit(race)
    moves = LINE[: LINE.index("d")]
    assert len(moves) > 1
    dealt = await visitor.table()

    with proxy.holding():
        for move in moves:
            await visitor.drag(move)
        await visitor.sees(f"{len(moves)} moves")
        proxy.cut()
        await visitor.sees(f"Reconnecting, {len(moves)} moves to send")
        predicted = await visitor.table()
        assert predicted != dealt
        assert (await site.get(f"/races/{race['id']}/board", guest))["n"] == 0

    await visitor.has_confirmed(len(moves))
    await visitor.page.reload()
    await visitor.is_dealt()
    assert await visitor.table() == predicted
    assert proxy.strays == []
    visitor.forgive("WebSocket connection")


async def test_a_rejected_move_slides_back_with_the_reason(site, proxy, visit):
    guest = await site.sign_up()
    race = await site.race([guest], seed=SEED)
    visitor = await visit(proxy, guest)
    await visitor.sit(race)
    dealt = await visitor.table()
    with proxy.holding():
        await visitor.drag(LINE[0])
        site.clock.advance(race["time_limit_s"])
    await visitor.is_told("Your game is over.")
    await site.pass_time(0)
    await visitor.sees("Out of time")
    assert await visitor.table() == dealt


async def test_a_phone_that_wakes_to_a_silent_socket_opens_another(site, proxy, visit):
    guest = await site.sign_up()
    race = await site.race([guest], seed=SEED)
    visitor = await visit(proxy, guest, PHONE)
    await visitor.page.clock.install()
    await visitor.sit(race)
    with proxy.holding():
        await site.post(f"/races/{race['id']}/moves", guest, n=1, move=LINE[0])
        await visitor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await visitor.page.clock.fast_forward("08")
        await visitor.sees("Reconnecting")
    await expect(visitor.page.locator(".connection")).to_have_text("Live")
    await visitor.has_confirmed(1)
    await visitor.play(LINE[1:2], visitor.swipe, first=2)


async def test_a_reload_and_a_killed_server_resume_the_same_game(sqlite_url, cleanup, visit):
    server = ServerProcess(sqlite_url)
    cleanup.push_async_callback(server.aclose)
    await server.start()
    guests = await server.guests(2)
    race = await server.race(guests, seed=SEED)
    visitor = await visit(server, guests[0])
    await visitor.sit(race)
    await visitor.play(LINE[:8], visitor.drag)
    before = await visitor.table()

    await visitor.page.reload()
    await visitor.is_dealt()
    assert await visitor.table() == before

    await server.kill()
    await visitor.sees("Reconnecting")
    await visitor.drag(LINE[8])
    await server.start()
    await visitor.has_confirmed(9)
    await visitor.sees("Live")
    await visitor.play(LINE[9:12], visitor.drag, first=10)
    visitor.forgive("WebSocket connection")


async def test_a_second_window_takes_the_game_over_and_can_give_it_back(site, visit):
    guest = await site.sign_up()
    race = await site.race([guest], seed=SEED)
    visitor = await visit(site, guest)
    await visitor.sit(race)
    # The seat must show as connected, or the page would take it back unasked.
    await site.pass_time(1)
    elsewhere = await site.socket(race, guest)
    await visitor.sees("This game is open somewhere else.")
    await elsewhere.play(LINE[:3])
    await visitor.button("Play here").click()
    await visitor.has_confirmed(3)
    await visitor.play(LINE[3:5], visitor.drag, first=4)
