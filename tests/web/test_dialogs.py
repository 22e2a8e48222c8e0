"""A dialog is not answered by the tap or the key that opened it."""

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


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
