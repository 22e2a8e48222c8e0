"""A double tap or a held key does not press a button that has only just appeared."""

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Which button lies over another depends on the screen, so the test puts it there.
_MOVE_UNDER = """(cover, [x, y]) => {
  Object.assign(cover.style, { position: "fixed", left: `${x - 10}px`, top: `${y - 10}px` });
}"""


async def test_a_double_tap_on_sign_out_does_not_lose_a_guest(site, visit):
    guest = await site.sign_up()
    visitor = await visit(site, guest, PHONE)
    await visitor.open("account")
    dialog = visitor.page.get_by_role("dialog")
    async with visitor.animations_paused():
        await visitor.button("Sign out").tap()
        await visitor.tap_blindly(dialog.get_by_role("button", name="Sign out"))
        await visitor.page.touchscreen.tap(5, 5)
    await dialog.get_by_role("button", name="Stay").tap()
    await expect(dialog).to_be_hidden()
    assert (await site.get("/me/tokens", guest))["tokens"]


async def test_a_double_tap_on_the_daily_does_not_start_the_one_attempt(site, visit):
    visitor = await visit(site, device=PHONE)
    await visitor.open()
    async with visitor.animations_paused():
        await visitor.button("Play today's deal").tap()
        await visitor.tap_blindly(visitor.button("Deal me in"))
    await visitor.page.get_by_label("Your name").fill("Chosen Name")
    await visitor.button("Deal me in").tap()
    await expect(visitor.page.locator(".track")).to_contain_text("Chosen Name")


async def test_a_held_enter_opens_a_dialog_and_does_not_answer_it(site, visit):
    visitor = await visit(site)
    await visitor.open()
    await visitor.button("Play today's deal").focus()
    await visitor.page.keyboard.down("Enter")
    name = visitor.page.get_by_label("Your name")
    await expect(name).to_be_focused()
    await visitor.hold("Enter")
    await name.fill("Chosen Name")
    await name.press("Enter")
    await expect(visitor.page.locator(".track")).to_contain_text("Chosen Name")


@pytest.mark.parametrize("covering", ["page", "dialog"])
async def test_a_second_tap_does_not_start_the_daily_that_the_first_uncovered(
    site, visit, covering
):
    visitor = await visit(site, await site.sign_up(), PHONE)
    started = []
    visitor.page.on("request", lambda r: r.url.endswith("/attempt") and started.append(r.url))
    await visitor.open()
    await visitor.sees("No public races")
    play = visitor.button("Play today's deal")
    box = await play.bounding_box()
    point = box["x"] + 20, box["y"] + 20
    if covering == "page":
        await visitor.open("rules")
        cover = visitor.page.get_by_role("link", name="Play", exact=True)
    else:
        await visitor.button("Appearance").click()
        cover = visitor.button("Close")
    await cover.hover()
    await cover.evaluate(_MOVE_UNDER, point)

    await visitor.tap_at(point, 2e9)
    await expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    await visitor.sees("No public races")
    await visitor.tap_at(point, 2e9 + 0.4)
    await expect(play).to_have_attribute("aria-busy", "false")
    assert started == []
    await visitor.tap_at(point, 2e9 + 2)
    await expect(visitor.page.locator(".game")).to_be_visible()


async def test_a_double_tap_signs_one_device_out_and_not_the_next_in_the_list(site, visit):
    ada = await site.sign_up()
    for label in ("Tablet", "Laptop", "Television"):
        await site.post("/me/tokens", ada, label=label)
    visitor = await visit(site, ada, PHONE)
    await visitor.open("account")
    row = visitor.page.get_by_role("listitem").filter(has_text="Laptop")
    await row.scroll_into_view_if_needed()
    box = await row.get_by_role("button").bounding_box()
    point = box["x"] + 20, box["y"] + 20
    await visitor.tap_at(point, 2e9)
    await expect(row).to_have_count(0)
    await visitor.tap_at(point, 2e9 + 0.45)
    await expect(visitor.page.locator("[aria-busy=true]")).to_have_count(0)
    assert len((await site.get("/me/tokens", ada))["tokens"]) == 3


async def test_a_tap_beside_a_recovery_code_does_not_put_it_away(site, visit):
    visitor = await visit(site, await site.sign_up(), PHONE)
    await visitor.open("account")
    await visitor.confirm("Get a recovery code", "Show my code")
    await visitor.sees("it is shown only now")
    await visitor.page.touchscreen.tap(5, 5)
    await visitor.button("Close").click()
