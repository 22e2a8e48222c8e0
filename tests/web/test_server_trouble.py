"""What the pages make of a server that is busy, has a fault, was down, or had its clock set."""

from dataclasses import replace

import pytest
from playwright.async_api import expect

from rushdeck.app.race_end_steps import END_STEPS
from tests.support.api import eventually
from tests.support.competition import COUNTDOWN_S, DAILY, VARIANT
from tests.support.server import running_server
from tests.support.vectors import line_ending_in
from tests.web.steps import played_race

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_busy_server_is_asked_again_for_a_replay_and_its_analysis(site, visit):
    race = await played_race(site, await site.guests(1))
    await site.get(f"/races/{race['id']}/analysis")
    await site.finish_tasks()
    visitor = await visit(site)
    await visitor.page.clock.install()
    for path, status, code in (("replay", 429, "rate_limited"), ("analysis", 503, "unavailable")):
        refusal = {
            "status": status,
            "headers": {"Retry-After": "600"},
            "json": {"error": {"code": code, "message": "Busy."}},
        }
        await visitor.page.route(f"**/{path}", lambda r, _, a=refusal: r.fulfill(**a), times=1)
    await visitor.open(f"replay/{race['id']}")
    await visitor.sees("The server is busy")
    async with visitor.page.expect_response("**/analysis"):
        await visitor.page.clock.fast_forward("10:01")
    await visitor.sees("The solver is going over the race")

    async def is_analysed():
        await visitor.page.clock.fast_forward("10:01")
        return await visitor.text("could still be won").count()

    await eventually(is_analysed)
    visitor.forgive("status of (429|503)")


async def test_a_move_that_meets_a_fault_is_taken_back_and_can_be_made_again(
    sqlite_url, cleanup, visit, caplog
):
    is_broken = True

    def step(conn, race):
        if is_broken:
            raise ZeroDivisionError

    steps = replace(END_STEPS, after_race=[*END_STEPS.after_race, step])
    server = await cleanup.enter_async_context(running_server(sqlite_url, end_steps=steps))
    seed, (*line, last) = line_ending_in("won")
    guest = await server.sign_up()
    race = await server.race([guest], seed=seed)
    await (await server.socket(race, guest)).play(line)
    visitor = await visit(server, guest)
    await visitor.sit(race)
    before = await visitor.table()
    await visitor.type(last)
    await visitor.is_told("A fault in the server stopped that move")
    assert await visitor.table() == before
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [
        ZeroDivisionError
    ]
    caplog.clear()
    is_broken = False
    await visitor.type(last)
    await visitor.sees("Every card home!")


async def test_a_result_that_met_an_outage_is_marked_on_its_board(site, visit):
    guest = await site.sign_up()
    race = await site.post(f"{DAILY}/today/attempt", guest)
    await site.pass_time(COUNTDOWN_S)
    await site.get(f"/races/{race['id']}/board", guest)
    site.clock.advance(3600)
    await site.run_jobs()
    visitor = await visit(site)
    await visitor.open(f"daily/{VARIANT}/today")
    await expect(visitor.page.locator(".board .tag")).to_have_text("outage")
    await visitor.sees("The server was down for part of this game")


async def test_the_clock_on_the_table_is_right_after_the_servers_is_set_back(site, visit):
    guest = await site.sign_up()
    race = await site.race([guest], time_limit_s=3600)
    visitor = await visit(site, guest)
    await visitor.page.clock.set_fixed_time("2030-01-01")
    await visitor.sit(race)
    clock = visitor.page.get_by_role("timer")
    await expect(clock).to_have_text("0:001:00:00 left")
    await site.pass_time(60)
    site.clock.step(-600)
    await site.run_jobs()
    await expect(clock).to_have_text("1:0059:00 left")
