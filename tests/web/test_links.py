"""Every link on every page leads somewhere. The pages are found by crawling from the front page."""

import re
from collections import deque
from urllib.parse import urljoin

import pytest
import pytest_asyncio

from rushdeck.app.wiring import create_admin
from rushdeck.infra.runtime.limits import Limits
from tests.support import clubs
from tests.support.competition import DAILY, DAY_S, VARIANT, attempt, duel, play, stock
from tests.support.deals import stock_pool
from tests.support.moderation import new_moderator, plant_evidence
from tests.support.server import running_server
from tests.support.tournaments import LIVE, WINDOW, Event
from tests.web.visitor import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

MOST_PAGES = 400
"""Far more than there are. A chain of links without an end, such as "Earlier", would pass it."""
SMALL = {"viewport": {"width": 390, "height": 400}}
"""The quickest to draw."""
ONLY_SENT_AS_LINKS = {"sign-in"}
"""Pages that no other links to."""

# A request counts until its answer has been read.
_COUNT_REQUESTS = """
  window.requests = 0;
  const counted = (call) => function (...given) {
    window.requests += 1;
    return call.apply(this, given).finally(() => { window.requests -= 1; });
  };
  window.fetch = counted(window.fetch);
  Response.prototype.json = counted(Response.prototype.json);
"""

# An effect, and so a request, starts one frame after a draw. So wait for several quiet frames.
_OPEN = """async (hash) => {
  location.hash = hash;
  for (let quiet = 0; quiet < 3; ) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    quiet = window.requests || document.querySelector(".shuffle") ? 0 : quiet + 1;
  }
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    links: all("a[href]").map((link) => link.getAttribute("href")),
    refusals: all("[role=alert] .state, .state:has(h1)").map((state) => state.innerText),
  };
}"""


async def crawl(visitor, start="#/"):
    """The addresses under `start` and those that they link to, and what is wrong with any."""
    await visitor.page.add_init_script(_COUNT_REQUESTS)
    await visitor.open()
    came_from, unvisited, faults = {start: "the start"}, deque([start]), []
    while unvisited:
        address = unvisited.popleft()
        where = f"{address}, linked from {came_from[address]}"
        if not address.startswith("#"):
            url = urljoin(f"{visitor.url}/", address)
            assert url.startswith(f"{visitor.url}/"), f"{where}: another host"
            answer = await visitor.page.request.get(url)
            faults += [] if answer.ok else [f"{where}: {answer.status}"]
            continue
        page = await visitor.page.evaluate(_OPEN, address)
        faults += [f"{where}: {refusal!r}" for refusal in page["refusals"]]
        faults += [] if set(page["links"]) - {address} else [f"{where}: no way on"]
        for link in page["links"] if address.startswith(start) else ():
            if link not in came_from:
                came_from[link] = address
                unvisited.append(link)
        assert len(came_from) < MOST_PAGES, list(came_from)[-10:]
    return set(came_from), faults


def pages_of_the_game():
    source = (ROOT / "server/rushdeck/web/js/main.js").read_text()
    table = source.partition("const PAGES")[2].partition(");\n\n")[0]
    return set(re.findall(r'^    "?([a-z-]*)"?: ', table, re.MULTILINE))


@pytest_asyncio.fixture(loop_scope="module")
async def site(sqlite_url, cleanup):
    """The clock stands still, so a crawl would use up the rates."""
    limits = Limits().without_rates()
    return await cleanup.enter_async_context(running_server(sqlite_url, limits=limits))


async def a_lived_in_server(site):
    """With ghosts, deleted and banned players, sealed deals and a club. Returns two viewers."""
    ada, bo, gone, banned = [await site.sign_up(name) for name in ("Ada", "Bo", "Gone", "Rude")]
    await stock(site, copies=6)
    await stock_pool(site.db, "thieves-rush", copies=2)

    # A past day, a gap of over a week with no challenge, and a day that only one game had.
    first = await attempt(site, gone, cards=3)
    await attempt(site, banned, cards=2)
    await attempt(site, ada, cards=1)
    await site.pass_time(9 * DAY_S)
    await duel(site, ada, gone)
    ghost = {"race_id": first["id"], "seat": 0}
    mixed = await site.lobby([ada, banned], variant=VARIANT, seats=4, listed=True, ghost=ghost)
    await site.post(f"/races/{mixed['id']}/bots", ada, strength="easy")
    for step in ("ready", "resign"):
        for player in (ada, banned):
            await site.post(f"/races/{mixed['id']}/{step}", player)

    club = await clubs.found(site, ada, bo, gone)
    players = {player.name: player for player in (ada, bo, gone, banned)}
    for settings, names in (
        ({"club": club.id}, ("Ada", "Bo", "Gone")),
        ({"listed": True}, players),
    ):
        rounds = [LIVE] if "club" in settings else [LIVE, WINDOW]
        event = await Event.make(site, rounds, organiser=ada, **settings)
        event.players = players
        for name in names:
            await event.join(name)
        await event.play_round(1, dict.fromkeys(names, 1))
        await event.pass_time()
    # The listed tournament's second round stays open, and so sealed.
    await event.do("start", round=2)
    for name in ("Ada", "Bo"):
        race = await event.attempt(name, 2)
        await site.pass_time(5)
        await play(site, race, players[name], 1)

    # Today's daily is sealed too, and has the fastest win.
    await attempt(site, bo, cards=104)
    await attempt(site, ada, cards=1)
    assert (await site.get(f"{DAILY}/today"))["seed"] is None
    await site.lobby([bo], variant=VARIANT, seats=3, listed=True, invite=[ada.id])
    await site.race([bo], variant=VARIANT, listed=True)

    await site.request("POST", f"{club.path}/leave", bo)
    await site.request("PUT", f"/me/blocks/{gone.id}", ada)
    await site.request("DELETE", "/me", gone)
    admin = create_admin(site.db, site.clock)
    await admin.set_banned(await admin.find(banned.id), True)
    return {"member": ada, "former member": bo}


@pytest.mark.parametrize("viewer", ["stranger", "member", "former member"])
async def test_no_link_leads_to_a_dead_end(site, visit, viewer):
    viewers = await a_lived_in_server(site)
    visitor = await visit(site, viewers.get(viewer), SMALL)
    addresses, faults = await crawl(visitor)
    assert not faults, "\n".join(faults)
    reached = {re.match(r"#/([a-z-]*)", each)[1] for each in addresses if each[0] == "#"}
    if viewer == "member":
        assert reached == pages_of_the_game() - ONLY_SENT_AS_LINKS - {"moderation"}
    else:
        assert reached >= {"player", "race", "replay", "tournament"}
        await visitor.page.close()
        visitor.forgive("status of 40[13]")  # Asking whether a club's tournament is open.


async def test_no_link_of_the_console_leads_to_a_dead_end(site, visit):
    await stock(site)
    mo = await new_moderator(site)
    eve, gone, rude = [await site.sign_up(name) for name in ("Eve", "Gone", "Rude")]
    races = [(gone, await duel(site, gone, eve)), (rude, await attempt(site, rude, cards=1))]
    races.append((eve, await attempt(site, eve, cards=1)))
    for player, race in races:
        seat = next(each["seat"] for each in race["seats"] if each["player"]["id"] == player.id)
        await plant_evidence(site, race, seat)
        if player is not eve:
            await site.post("/moderation/strikes", mo, race_id=race["id"], seat=seat, reason="No.")
            await site.post("/moderation/bans", mo, player=player.id, reason="No.")
    await site.request("DELETE", f"/moderation/bans/{gone.id}", mo)
    await site.post("/reports", mo, player=eve.id, race_id=race["id"], reason="A script.")
    await site.post("/reports", eve, player=mo.id, reason="A rude name.")
    await site.post(f"/moderation/replays/{race['id']}", mo)
    assert (await site.request("DELETE", "/me", gone)).is_success

    visitor = await visit(site, mo, SMALL)
    addresses, faults = await crawl(visitor, "#/moderation")
    assert not faults, "\n".join(faults)
    views = {found[1] for each in addresses if (found := re.match(r"#/moderation/(\w*)", each))}
    assert views == {"", "reports", "evidence", "players", "log", "player", "result"}
    await visitor.page.close()
    visitor.forgive("status of 404")  # Asking whether a result has evidence.
