"""An account moves between browsers, survives one that forgets it, and is never swapped unasked."""

import pytest
from playwright.async_api import expect

from rushdeck.protocol import Site
from tests.support.api import Guest, eventually
from tests.support.scenes import PASSWORD, VARIANT, service_key
from tests.support.server import running_server
from tests.web.visitor import PHONE, PHONE_ON_ITS_SIDE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def plays_as(visitor, name):
    await expect(visitor.page.locator(".whoami")).to_have_text(name)


async def link_for(site, player, more=""):
    return f"sign-in?code={(await site.post('/me/sign-in-codes', player))['code']}{more}"


async def enter_code(visitor, code):
    await visitor.button("Use a code").click()
    await visitor.page.get_by_label("Code", exact=True).fill(code)
    await visitor.button("Sign in").click()


async def token_count_becomes(site, player, count):
    async def check():
        return len((await site.get("/me/tokens", player))["tokens"]) == count

    await eventually(check)


async def test_a_guest_whose_storage_is_cleared_comes_back_by_the_code_offered(site, visit, axe):
    ada = await site.sign_up("Ada")
    visitor = await visit(site, device=PHONE)
    await visitor.open(await link_for(site, ada))
    await plays_as(visitor, "Ada")
    practice = await site.race([ada])
    await site.post(f"/races/{practice['id']}/resign", ada)
    await visitor.open(f"race/{practice['id']}")
    await visitor.sees("Deal again")
    await expect(visitor.button("Keep my account")).to_be_hidden()

    daily = await site.post(f"/daily/{VARIANT}/today/attempt", ada)
    await site.pass_time(10)
    await visitor.sit(daily)
    await visitor.resign()
    await visitor.button("Keep my account").click()
    await visitor.button("Show my code").click()
    code = await visitor.page.locator(".secret").inner_text()
    async with visitor.page.expect_download() as saving:
        await visitor.button("Save as a file").click()
    assert code in (await (await saving.value).path()).read_text()
    await expect(visitor.page.locator(".keep-offer")).to_have_count(0)
    assert await visitor.accessibility_faults() == []
    await visitor.link("Set a password").click()
    await expect(visitor.page.get_by_label("New password")).to_be_in_viewport(ratio=0.99)

    await visitor.page.evaluate("localStorage.clear()")
    await visitor.page.reload()
    await enter_code(visitor, code.upper())
    await plays_as(visitor, "Ada")
    await visitor.sees("Your recovery code is used up")


async def lose_the_answer(route):
    await route.fetch()
    await route.abort()


async def test_a_recovery_code_outlives_a_lost_answer_and_a_reload_and_is_then_said_to_be_used(
    site, visit
):
    ada = await site.sign_up("Ada")
    code = (await site.post("/me/recovery-code", ada))["code"]
    visitor = await visit(site, device=PHONE_ON_ITS_SIDE)
    await visitor.page.route("**/api/v1/tokens", lose_the_answer, times=1)
    await visitor.open("sign-in")
    await expect(visitor.button("Use a code")).to_be_in_viewport(ratio=0.99)
    await enter_code(visitor, code)
    await visitor.sees("The server cannot be reached.")
    await visitor.page.reload()
    await enter_code(visitor, code)
    await plays_as(visitor, "Ada")

    await visitor.link("Get a new one").click()
    await visitor.confirm("Get a recovery code", "Show my code")
    await visitor.sees("it is shown only now")
    await visitor.button("Close").click()
    await visitor.page.route("**/recovery-code", lose_the_answer)
    await visitor.confirm("Replace recovery code", "Replace my code")
    await visitor.sees("your old code may have ended")
    await visitor.open()
    await visitor.sees("Solitaire is a")
    await expect(visitor.text("used up")).to_be_hidden()
    visitor.forgive("ERR_FAILED")


async def test_a_recovery_code_replaces_a_forgotten_password(site, visit):
    ada = await site.sign_up("Ada")
    code = (await site.post("/me/recovery-code", ada))["code"]
    await site.request("PUT", "/me/password", ada, json={"password": "long forgotten"})
    visitor = await visit(site)
    await visitor.open("account")
    await enter_code(visitor, code)
    await visitor.page.get_by_label("New password").fill(PASSWORD)
    await visitor.button("Change password").click()
    await visitor.is_told("Your password is saved.")
    await site.post("/tokens", name="Ada", password=PASSWORD)


async def test_a_link_signs_another_device_in_once_and_leaves_no_trace(site, visit, axe):
    laptop = await visit(site, await site.sign_up("Ada"))
    await laptop.open("account")
    await laptop.button("Play on another device").click()
    await expect(laptop.page.get_by_role("img", name="QR code")).to_be_visible()
    assert await laptop.accessibility_faults() == []
    link = await laptop.page.get_by_label("Sign-in link", exact=True).input_value()
    code = await laptop.page.locator(".secret").inner_text()

    phone, addresses = await visit(site, device=PHONE), []
    phone.page.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
    await phone.page.goto(f"{link}).")
    await plays_as(phone, "Ada")
    addresses += await phone.page.evaluate("navigation.entries().map(({url}) => url)")
    assert [address for address in addresses if code in address] == []

    late = await visit(site)
    await late.page.goto(link)
    await late.sees("This link no longer works")
    assert code not in await late.page.evaluate("location.href")
    late.forgive("status of 401")


async def test_a_link_survives_a_lost_answer(site, visit):
    ada, visitor = await site.sign_up("Ada"), await visit(site)
    await visitor.page.route("**/api/v1/tokens", lose_the_answer, times=1)
    await visitor.open(await link_for(site, ada))
    await visitor.button("Try again").click()
    await plays_as(visitor, "Ada")
    await token_count_becomes(site, ada, 2)
    visitor.forgive("ERR_FAILED")


async def test_a_link_asks_before_it_replaces_a_player_and_keeps_them(site, visit):
    guest, bo = await site.sign_up("Guest"), await site.sign_up("Bo")
    visitor = await visit(site, guest)
    await visitor.open(await link_for(site, guest, "&to=account"))
    await visitor.sees("Keep your account")
    await token_count_becomes(site, guest, 1)

    await visitor.open(await link_for(site, bo, "&to=//elsewhere"))
    await visitor.sees("Play as Bo?")
    await visitor.button("Stay as I am").click()
    await visitor.sees("That link leads to no page.")
    await plays_as(visitor, "Guest")
    await token_count_becomes(site, bo, 1)

    await visitor.open(await link_for(site, bo, "&to=account"))
    await visitor.button("Switch player").click()
    await plays_as(visitor, "Bo")
    await visitor.button("Switch to Guest").click()
    await plays_as(visitor, "Guest")

    await token_count_becomes(site, bo, 2)
    await visitor.confirm("Forget Bo", "Forget")
    await expect(visitor.button("Switch to Bo")).to_be_hidden()
    await token_count_becomes(site, bo, 1)


async def test_a_rename_on_another_device_shows_here(site, visit):
    ada = await site.sign_up("Ada")
    await site.request("PATCH", "/me", ada, json={"name": "Ada L"})
    visitor = await visit(site, ada)
    await visitor.open("rules")
    await plays_as(visitor, "Ada L")
    await visitor.look_away()
    await site.request("PATCH", "/me", ada, json={"name": "Countess"})
    await visitor.look_back()
    await plays_as(visitor, "Countess")


async def test_being_signed_out_from_another_device_is_explained(site, visit):
    ada = await site.sign_up("Ada")
    phone = Guest(ada.id, ada.name, (await site.post("/me/tokens", ada))["token"])
    visitor = await visit(site, ada)
    await visitor.open("rules")
    await plays_as(visitor, "Ada")
    await site.request("PUT", "/me/password", phone, json={"password": PASSWORD})
    await site.pass_time(1)
    await visitor.sees("Ada was signed out.")

    await visitor.link("Get back in").click()
    await visitor.page.get_by_label("Name").fill("Ada")
    await visitor.page.get_by_label("Password").fill(PASSWORD)
    await visitor.button("Sign in").click()
    await plays_as(visitor, "Ada")
    await expect(visitor.text("was signed out")).to_be_hidden()
    visitor.forgive("status of 401")


async def test_signing_in_where_a_guest_is_keeps_the_guest(site, visit):
    ada, guest = await site.sign_up("Ada"), await site.sign_up("Guest")
    await site.request("PUT", "/me/password", ada, json={"password": PASSWORD})
    visitor = await visit(site, guest, PHONE)
    await visitor.open("account")
    await visitor.button("Sign in").click()
    dialog = visitor.page.get_by_role("dialog")
    await expect(dialog).to_contain_text("Guest stays in this browser")
    await dialog.get_by_label("Name").fill("Ada")
    await dialog.get_by_label("Password").fill(PASSWORD)
    await dialog.get_by_role("button", name="Sign in").click()
    await plays_as(visitor, "Ada")

    here = visitor.page.get_by_role("listitem").filter(has_text="This browser")
    await here.get_by_role("button", name="Sign out").click()
    await expect(visitor.page.get_by_role("heading", name="Sign in")).to_be_visible()
    await expect(visitor.text("was signed out")).to_be_hidden()
    await visitor.button("Switch to Guest").click()
    await plays_as(visitor, "Guest")
    await visitor.sees("Keep your account")


async def test_a_name_chosen_in_a_second_tab_does_not_cost_the_first(site, visit):
    first = await visit(site)
    second = await first.another_tab()
    for tab in (first, second):
        await tab.open()
        await tab.button("Race a friend").click()
    for tab, name in ((first, "Ada"), (second, "Bo")):
        await tab.page.get_by_label("Your name").fill(name)
        await tab.button("Deal me in").click()
        await expect(tab.page.locator(".seats")).to_contain_text(name)
        await plays_as(second, name)
    await second.open("account")
    await expect(second.button("Switch to Ada")).to_be_visible()
    await first.is_told("You are signed in as Bo.")


async def test_a_page_that_back_restores_knows_who_signed_up_meanwhile(site, visit):
    ada, visitor = await site.sign_up("Ada"), await visit(site)
    await visitor.open("rules")
    await visitor.sees("Send cards home")
    await visitor.page.evaluate(
        """(saved) => {
          localStorage.setItem("rushdeck:/:session", JSON.stringify(saved));
          dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
        }""",
        {"player": {"id": ada.id, "name": ada.name}, "token": ada.token},
    )
    await plays_as(visitor, "Ada")


async def test_a_read_only_token_is_made_and_revoked(site, visit):
    ada = await site.sign_up("Ada")
    visitor = await visit(site, ada)
    await visitor.open("account")
    await visitor.confirm("Read-only token", "Make the token")
    reader = Guest(ada.id, ada.name, await visitor.page.locator(".secret").inner_text())
    assert await site.refused("DELETE", "/me", reader) == (403, "forbidden")
    await visitor.button("Close").click()
    await visitor.button("Revoke").click()
    await token_count_becomes(site, ada, 1)


async def test_a_closed_site_says_so_and_its_own_link_leads_into_a_race(sqlite_url, cleanup, visit):
    closed = Site("Night <b>Owls", "help@example.org", sign_up_open=False)
    site = await cleanup.enter_async_context(running_server(sqlite_url, site=closed))
    visitor = await visit(site)
    await visitor.open()
    await expect(visitor.page.locator(".brand")).to_have_text(closed.name)
    assert (await visitor.page.title()).endswith(closed.name)
    await visitor.button("Quick match").click()
    await visitor.sees("is closed to sign-up")
    contact = visitor.page.get_by_role("dialog").get_by_role("link", name=closed.contact)
    await expect(contact).to_have_attribute("href", "mailto:help@example.org")

    made = await site.post("/service/players", await service_key(site), external_id="7", name="Ada")
    ada = Guest(made["player"]["id"], "Ada", made["token"])
    await visitor.open(await link_for(site, ada, f"&to=race/{(await site.race([ada]))['id']}"))
    await visitor.is_dealt()
    await visitor.play(["d"], visitor.type)
