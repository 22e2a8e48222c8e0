"""What the table shows is what the server stores, or the page says why not."""

import re

import pytest
from playwright.async_api import expect

from rushdeck.rules import VARIANTS, deal, parse_move, play
from tests.support.api import eventually
from tests.support.vectors import games, line_ending_in
from tests.web.practice import logged_moves, practice, stored_seat

pytestmark = pytest.mark.asyncio(loop_scope="module")

THIEVES = "thieves-rush"
SEED, LINE = line_ending_in("won", THIEVES)
# Five moves that turn no card up, of which four place a card.
START = next(
    n
    for n in range(len(LINE))
    if "d" not in LINE[n : n + 5] and sum(move[-1] == "f" for move in LINE[n : n + 5]) == 4
)
BEFORE, UNSENT = LINE[:START], LINE[START : START + 5]
HOME = sum(move[-1] == "f" for move in BEFORE + UNSENT)
NETWORK_ERRORS = "WebSocket connection|net::ERR_"


@pytest.fixture
def sit(site, proxy, visit):
    async def sit(played=BEFORE):
        return await practice(site, visit, THIEVES, SEED, played, via=proxy)

    return sit


async def play_unsent(visitor, moves=UNSENT):
    await visitor.sees("Reconnecting")
    for move in moves:
        await visitor.drag(move)
    await visitor.sees(f"{len(moves)} moves to send")


async def stores(site, race, n):
    async def check():
        return (await stored_seat(site, race))["n"] == n

    await eventually(check)


async def test_a_resignation_waits_behind_unsent_moves(site, proxy, sit):
    visitor, race, guest = await sit()
    with proxy.outage():
        await play_unsent(visitor)
        await visitor.button("Resign").click()
        await visitor.sees(f"stand at {HOME} cards home, if 5 moves can still be sent in time")
        await visitor.button("Resign").click()
        await visitor.sees("5 moves and your resignation to send")
        await expect(visitor.page.locator("button[data-place]")).to_have_count(0)
    await visitor.sees("Deal again")
    assert (await stored_seat(site, race))["foundation"] == HOME
    assert await logged_moves(site, race, guest) == BEFORE + UNSENT
    visitor.forgive(NETWORK_ERRORS)


async def test_a_resignation_on_a_stalled_connection_is_sent_again(site, proxy, sit):
    visitor, race, _ = await sit([])
    with proxy.holding():
        await visitor.resign()
        await visitor.sees("Resigning.")
        proxy.cut()
    await visitor.sees("Deal again")
    assert (await stored_seat(site, race))["status"] == "resigned"
    visitor.forgive(NETWORK_ERRORS)


async def test_moves_and_a_resignation_outlive_a_reload(site, proxy, sit):
    visitor, race, guest = await sit()
    warnings = []
    visitor.page.on("dialog", lambda dialog: warnings.append(dialog.type) or dialog.accept())
    await visitor.page.clock.install()
    await visitor.page.reload()
    await visitor.is_dealt()
    assert warnings == []

    await visitor.stop_clock()  # Or the page would notice the silence, and reconnect.
    proxy.silence_websockets()
    for move in UNSENT:
        await visitor.drag(move)
    await visitor.resign()
    await visitor.sees("Resigning.")
    await visitor.page.reload()
    await visitor.page.clock.resume()
    await stores(site, race, START + 6)
    assert await logged_moves(site, race, guest) == BEFORE + UNSENT
    assert warnings == ["beforeunload"]


async def test_moves_are_sent_from_another_page_and_ahead_of_its_resign_button(site, proxy, sit):
    visitor, race, guest = await sit()
    await visitor.page.route("**/moves", lambda route: route.abort())
    with proxy.outage():
        await play_unsent(visitor)
        await visitor.link("Home").click()
        await visitor.is_told("Still sending 5 moves. Keep this tab open.")
    await visitor.resign()
    await visitor.is_told("The server cannot be reached.")
    assert (await stored_seat(site, race))["status"] == "playing"
    await visitor.sees("Waiting to send 5 moves.")
    await visitor.page.unroute("**/moves")
    await stores(site, race, START + 5)
    await expect(visitor.text("Waiting to send")).to_be_hidden()
    assert await logged_moves(site, race, guest) == BEFORE + UNSENT
    visitor.forgive(NETWORK_ERRORS)


async def close_with_moves_unsent(proxy, visitor, *, resigning=False):
    """Returns a new tab of the same browser."""
    tab = await visitor.another_tab()
    with proxy.outage():
        await play_unsent(visitor)
        if resigning:
            await visitor.resign()
            await visitor.sees("Resigning.")
        await visitor.page.close()
    visitor.forgive(NETWORK_ERRORS)
    return tab


async def test_two_tabs_that_send_one_queue_store_it_once(site, proxy, sit):
    visitor, race, guest = await sit()
    table = await close_with_moves_unsent(proxy, visitor)
    front_page = await table.another_tab()
    await front_page.page.goto(proxy.url + "/", wait_until="commit")
    await table.sit(race)
    await table.has_confirmed(START + 5)
    await eventually(table.has_empty_outbox)
    await table.play(LINE[START + 5 : START + 6], table.drag, first=START + 6)
    assert await logged_moves(site, race, guest) == LINE[: START + 6]
    for tab in (table, front_page):
        await expect(tab.page.locator("#announcer")).not_to_contain_text("did not count")


async def test_a_move_that_arrived_too_slowly_is_sent_again(site, proxy, sit):
    visitor, race, guest = await sit()
    tab = await close_with_moves_unsent(proxy, visitor)
    refusal = {"error": {"code": "too_slow", "message": "The body came too slowly."}}
    await tab.page.route("**/moves", lambda route: route.fulfill(status=408, json=refusal), times=1)
    await tab.open()
    await stores(site, race, START + 5)
    assert await logged_moves(site, race, guest) == BEFORE + UNSENT


async def test_an_idle_tab_does_not_write_over_the_queue(sit):
    visitor, _, _ = await sit([])
    idle = await visitor.another_tab()
    await idle.open()
    await idle.sees("Your races")
    await idle.page.evaluate("""() => {
      const { setItem } = Storage.prototype;
      Object.assign(window, { written: [], heard: [] });
      Storage.prototype.setItem = function (key, value) {
        written.push(key);
        setItem.call(this, key, value);
      };
      addEventListener("storage", ({ key }) => heard.push(key));
    }""")
    await visitor.play(LINE[:1], visitor.drag)
    await eventually(lambda: idle.page.evaluate("heard.some((key) => key.endsWith('outbox'))"))
    assert [key for key in await idle.page.evaluate("written") if key.endswith("outbox")] == []


@pytest.mark.parametrize("at_table", [True, False], ids=["table", "front page"])
async def test_a_queue_gives_way_to_play_on_another_device(site, proxy, sit, at_table):
    visitor, race, guest = await sit()
    tab = await close_with_moves_unsent(proxy, visitor, resigning=True)
    elsewhere = [UNSENT[0], "u", UNSENT[0]]
    for n, move in enumerate(elsewhere, START + 1):
        await site.post(f"/races/{race['id']}/moves", guest, n=n, move=move)
    await tab.open(f"race/{race['id']}" if at_table else "")
    await tab.is_told("another window. 4 moves and your resignation did not count.")
    await tab.sit(race)
    await tab.play(UNSENT[1:2], tab.drag, first=START + 4)
    assert await logged_moves(site, race, guest) == BEFORE + elsewhere + UNSENT[1:2]


async def test_a_queue_for_a_game_that_has_ended_is_reported_and_removed(site, proxy, sit):
    visitor, race, _ = await sit()
    tab = await close_with_moves_unsent(proxy, visitor)
    await site.pass_time(race["time_limit_s"])
    await tab.open(f"race/{race['id']}")
    await tab.is_told("Your game is over. 5 moves did not count.")
    await eventually(tab.has_empty_outbox)


async def test_a_queue_is_never_sent_as_another_player(site, proxy, visit):
    first, second = await site.guests(2)
    race = await site.race([first, second], seed=SEED)
    visitor = await visit(proxy, first)
    await visitor.sit(race)
    with proxy.outage():
        await play_unsent(visitor, LINE[:2])
        await visitor.become(second)
        await visitor.is_told(re.compile(f"switch back to .{first.name}. to send 2 moves"))
    await visitor.sees("Live")
    await visitor.play(["d"], visitor.drag)
    assert [(await stored_seat(site, race, seat))["n"] for seat in (0, 1)] == [0, 1]
    await visitor.become(first)
    await stores(site, race, 2)
    visitor.forgive(NETWORK_ERRORS)


async def test_a_second_draw_waits_until_the_first_can_be_seen(site, proxy, sit):
    visitor, race, guest = await sit([])
    with proxy.holding():
        for _ in range(4):
            await visitor.drag("d")
        await visitor.is_told("Waiting for the server")
    await visitor.has_confirmed(1)
    await visitor.resign()
    await visitor.sees("Deal again")
    assert await logged_moves(site, race, guest) == ["d"]


async def test_the_table_stops_at_the_time_limit_without_a_connection(site, proxy, sit):
    visitor, race, guest = await sit([])
    await visitor.page.clock.install()
    with proxy.outage():
        await play_unsent(visitor, LINE[:2])
        await visitor.page.clock.fast_forward(race["time_limit_s"] * 1000)
        await visitor.sees("Time is up.")
        await visitor.drag("d")
        await visitor.sees("It had not confirmed 2 moves")
        await site.pass_time(race["time_limit_s"])
    await visitor.is_told("Your game is over. 2 moves did not count.")
    await visitor.sees("Out of time")
    assert await logged_moves(site, race, guest) == []
    visitor.forgive(NETWORK_ERRORS)


async def test_a_device_whose_clock_jumps_ahead_plays_on(sit):
    visitor, race, _ = await sit([])
    await visitor.page.evaluate(
        """(ms) => new Promise((resolve) => {
          const { now } = Date;
          Date.now = () => now() + ms;
          new MutationObserver(() => document.querySelector(".notice") && resolve())
            .observe(document.body, { subtree: true, childList: true });
        })""",
        2000 * race["time_limit_s"],
    )
    await visitor.is_dealt()
    await visitor.play(LINE[:1], visitor.drag)


async def test_the_page_asks_before_an_undoable_move_loses_the_game(site, visit):
    seed, (*line, last) = line_lost_by_an_undoable_move()
    visitor, race, _ = await practice(site, visit, THIEVES, seed, line)
    before = await visitor.table()
    await visitor.type(last)
    await visitor.sees("This move ends the game")
    await visitor.button("Keep playing").click()
    await expect(visitor.page.get_by_role("dialog")).to_be_hidden()
    assert await visitor.table() == before
    await visitor.type(last)
    await visitor.button("Play it and end").click()
    await visitor.sees("Deal again")
    seat = await stored_seat(site, race)
    assert (seat["status"], seat["n"]) == ("lost", len(line) + 1)


def line_lost_by_an_undoable_move():
    for game in games(THIEVES):
        position, line = deal(VARIANTS[THIEVES], game["seed"]), []
        for step in game["steps"]:
            position = play(position, parse_move(step["move"]))
            line.append(step["move"])
        if game["final"]["status"] == "lost" and position.undo:
            return game["seed"], line
    raise LookupError("No vector is lost so.")
