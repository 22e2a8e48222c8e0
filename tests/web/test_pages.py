"""Replays, accounts and dead ends, and what axe-core makes of every screen."""

import re

import pytest
from playwright.async_api import expect

from tests.support.proxy import Proxy
from tests.support.vectors import line_ending_in
from tests.web.deals import winning_line
from tests.web.visitor import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, PLAIN_HOST

pytestmark = pytest.mark.asyncio(loop_scope="module")

GOLD = "double-gold-rush"
SEED, LINE = line_ending_in("won", GOLD)


async def finished_race(site, **settings):
    """The first player wins; the second draws once and resigns."""
    players = await site.guests(2)
    race = await site.race(players, variant=GOLD, seed=SEED, **settings)
    await (await site.socket(race, players[1])).play(["d"])
    await site.post(f"/races/{race['id']}/resign", players[1])
    await site.pass_time(10)
    await (await site.socket(race, players[0])).play(LINE)
    return race, players


async def test_the_first_load_is_under_250_kb_and_asks_no_other_host(site, visit):
    visitor = await visit(site)
    sizes, asked = await visitor.count_downloads(), []
    visitor.page.on("request", lambda request: asked.append(request.url))
    await visitor.open()
    await visitor.sees("No public races")
    await visitor.page.wait_for_load_state("networkidle")
    print(f"First load: {sum(sizes)} bytes in {len(sizes)} requests")
    assert len(sizes) >= len(asked)
    assert sum(sizes) < 250_000
    assert [url for url in asked if not url.startswith(f"{site.url}/")] == []


async def test_one_button_stands_out_on_the_front_page_and_is_in_view(site, visit):
    visitor = await visit(site, device=PHONE)
    await visitor.open()
    await visitor.sees("No public races")
    fills = await visitor.page.locator("main .button").evaluate_all(
        "buttons => buttons.map((button) => getComputedStyle(button).backgroundColor)"
    )
    assert fills.count(fills[0]) == 1
    play = visitor.page.locator("main .button").first
    await expect(play).to_have_text("Play today's deal")
    for device in (PHONE, PHONE_ON_ITS_SIDE):
        await visitor.page.set_viewport_size(device["viewport"])
        await expect(play).to_be_in_viewport(ratio=0.99)


async def test_the_table_is_downloaded_before_a_game_can_start(site, visit):
    newcomer = await visit(site)
    await newcomer.open()
    async with newcomer.page.expect_response("**/js/table/layout.js"):
        await newcomer.button("Play today's deal").click()

    player = await visit(site, await site.sign_up())
    await player.open()
    await player.sees("No public races")
    await player.page.route("**/static/**/*.js", lambda route: route.abort())
    await player.button("Practise first").click()
    await player.is_dealt()


async def test_a_replay_is_scrubbed_to_the_boards_that_the_server_has(site, visit):
    race, _ = await finished_race(site)
    visitor = await visit(site)
    await visitor.open(f"replay/{race['id']}")
    await visitor.sees("Deal checked by your browser")
    winner = visitor.page.locator(".pane").first
    for n in (150, 20):
        await visitor.page.get_by_role("slider").fill(str(n + 2))
        await expect(winner).to_contain_text(f"{n} / {len(LINE)}")
        board = (await site.get(f"/races/{race['id']}/replay/0/{n}"))["board"]
        shown = await winner.locator(".card").evaluate_all("all => all.map(c => c.dataset.card)")
        placed = [
            rank + "CDHS"[slot // 2]
            for slot, height in enumerate(board["foundations"])
            for rank in "A23456789TJQK"[:height]
        ]
        face_up = [card for pile in board["tableau"] for card in pile["up"]]
        assert sorted(set(shown) - {"??"}) == sorted({*placed, *face_up, *board["waste"]})

    await visitor.button("Step back").click()
    await expect(winner).to_contain_text(f"19 / {len(LINE)}")
    await visitor.page.get_by_role("slider").fill(str(len(LINE)))
    await visitor.page.get_by_role("button", name="Play", exact=True).click()
    await expect(winner).to_contain_text(f"{len(LINE)} / {len(LINE)}")

    await visitor.page.get_by_role("link", name="See the win from there").click()
    await visitor.sees("The win after move")
    await visitor.button("To the end").click()
    await expect(winner.locator("header")).to_contain_text("104")

    await visitor.button("Race this ghost").click()
    await visitor.button("Deal me in").click()
    await visitor.sees("Ghost race")


async def test_the_analysis_leads_to_the_move_that_lost_the_game(site, visit):
    guest = await site.sign_up()
    race = await site.race([guest], variant=GOLD, seed=SEED)
    # All three passes through the stock's 49 cards, without playing one.
    moves = [*"d" * 17, "r", *"d" * 25, "r", *"d" * 49]
    await (await site.socket(race, guest)).play(moves)
    await site.post(f"/races/{race['id']}/resign", guest)

    visitor = await visit(site)
    await visitor.open(f"replay/{race['id']}")
    await visitor.button("Show that move").click()
    (verdict,) = (await site.get(f"/races/{race['id']}/analysis"))["seats"]
    caption = visitor.page.locator(".pane footer")
    await expect(caption).to_contain_text("turning point")
    await expect(caption).to_contain_text(f"{verdict['last_winnable_n'] + 1} / {len(moves) + 1}")


async def test_a_board_leaves_out_flagged_results_or_shows_bots_as_its_address_says(site, visit):
    hasty, calm = await site.sign_up("Hasty"), await site.sign_up("Calm")
    robot = await site.sign_up("Robot", bot=True)
    for player, thinking_s in ((hasty, 1), (calm, 300), (robot, 1)):
        race = await site.post(f"/daily/{GOLD}/today/attempt", player)
        await site.pass_time(10 + thinking_s)
        await (await site.socket(race, player)).play(winning_line(race))

    visitor = await visit(site, calm)
    names = visitor.page.locator(".board bdi")
    switch = visitor.page.get_by_label("Leave out flagged results")
    await visitor.open(f"daily/{GOLD}/today")
    await expect(names).to_have_text(["Hasty", "Calm"])
    await switch.click()
    await expect(names).to_have_text(["Calm"])
    csv = visitor.page.get_by_role("link", name="Download as CSV")
    await expect(csv).to_have_attribute("href", re.compile(r"\.csv\?flagged=false$"))

    await visitor.page.get_by_role("link", name="Week").click()
    await expect(visitor.page).to_have_url(re.compile(r"/week\?flagged=false$"))
    await visitor.page.reload()
    await expect(names).to_have_text(["Calm"])
    await switch.click()
    await expect(names).to_have_text(["Hasty", "Calm"])
    await visitor.page.get_by_role("radio", name="Bots").click()
    await expect(names).to_have_text(["Robot"])
    await visitor.page.get_by_role("link", name="Fastest").click()
    await visitor.sees("Fastest wins")
    await expect(names).to_have_text(["Robot"])


async def test_the_theme_and_four_colours_outlast_a_reload(site, visit):
    visitor = await visit(site, color_scheme="light")
    await visitor.open("rules")

    async def looks():
        return await visitor.page.evaluate("""() => ({
          scheme: getComputedStyle(document.body).colorScheme,
          inks: new Set([...document.querySelectorAll("main [class*=suit-]")]
            .map((face) => getComputedStyle(face).color)).size,
        })""")

    await visitor.sees("Send cards home")
    assert await looks() == {"scheme": "light dark", "inks": 2}
    await visitor.button("Appearance").click()
    await visitor.page.get_by_role("radio", name="Dark").check()
    await visitor.page.get_by_label("Four-colour cards").check()
    await visitor.page.reload()
    await visitor.sees("Send cards home")
    assert await looks() == {"scheme": "dark", "inks": 4}


async def test_the_badge_owns_up_to_plain_http_and_calls_out_a_wrong_seed(site, visit):
    race, _ = await finished_race(site)
    visitor = await visit(site)
    visitor.url = site.url.replace("127.0.0.1", PLAIN_HOST)
    await visitor.open(f"replay/{race['id']}")
    await visitor.sees("Deal checked by your browser, over plain HTTP")

    replay = await site.get(f"/races/{race['id']}/replay")
    replay["race"]["commitment"] = replay["commitment"] = "0" * 64
    await visitor.page.route("**/replay", lambda route: route.fulfill(json=replay))
    await visitor.page.reload()
    await visitor.sees("The seed does not match")


async def test_a_password_carries_a_name_to_another_browser(site, visit):
    first = await visit(site, await site.sign_up("Ada"))
    await first.open("account")
    await first.page.get_by_label("New password").fill("correct horse")
    await first.button("Set password").click()
    await first.is_told("Your password is saved.")

    second = await visit(site)
    await second.open("account")
    await second.page.get_by_label("Name").fill("ada")
    await second.page.get_by_label("Password").fill("correct horse")
    await second.button("Sign in").click()
    await expect(second.page.locator(".whoami")).to_have_text("Ada")


async def test_links_to_nothing_say_so_and_a_dead_token_is_forgotten(site, visit):
    guest = await site.sign_up()
    running = await site.race([guest])
    guest.token = "revoked"
    visitor = await visit(site, guest)
    for fragment, words in {
        "race/nope": "No such race",
        "constructor": "That link leads to no page.",
        f"replay/{running['id']}": "Still sealed",
        "player/nobody": "Nothing here",
    }.items():
        await visitor.open(fragment)
        await visitor.sees(words)
    await expect(visitor.page.get_by_role("link", name="Sign in")).to_be_visible()
    visitor.forgive("status of 40[134]")


@pytest.mark.parametrize(("device", "theme"), [(DESKTOP, "light"), (PHONE, "dark")])
async def test_no_screen_has_a_serious_accessibility_fault(site, visit, axe, device, theme):
    finished, (guest, rival) = await finished_race(site, listed=True)
    daily = await site.post(f"/daily/{GOLD}/today/attempt", guest)
    await site.pass_time(10)
    await site.post(f"/races/{daily['id']}/resign", guest)
    lobby = await site.lobby([guest, rival], seats=3, listed=True, seed="chosen")
    watched = await site.race([rival], open=True)
    running = await site.race([guest, rival])

    visitor = await visit(site, guest, device, color_scheme=theme)
    faults = []

    async def inspect(landmark):
        await visitor.sees(landmark)
        faults.extend(await visitor.accessibility_faults())
        assert await visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for fragment, landmark in {
        "": "2 of 3 seats",
        "new": "Create the race",
        "daily": "1 player",
        "account": "This browser",
        f"player/{guest.id}": "Race against",
        f"race/{lobby['id']}": "Invite link",
        f"race/{watched['id']}": "You are watching",
        f"replay/{finished['id']}": "Race this ghost",
        f"race/{running['id']}": "a card to play it",
    }.items():
        await visitor.open(fragment)
        await inspect(landmark)
    await visitor.button("Rules").click()
    await inspect("Send cards home")
    await visitor.page.keyboard.press("Escape")
    await visitor.resign()
    await inspect("1 still playing")
    assert faults == []


async def test_the_browser_reads_the_manifest_under_a_prefix(site, visit, cleanup):
    proxy = await cleanup.enter_async_context(Proxy(site.url, prefix="/games/rushdeck"))
    visitor = await visit(proxy)
    await visitor.open()
    devtools = await visitor.page.context.new_cdp_session(visitor.page)
    read = await devtools.send("Page.getAppManifest")
    assert read["errors"] == proxy.strays == []
    assert read["manifest"]["startUrl"] == read["manifest"]["scope"] == f"{proxy.url}/"
