"""Steps that several tests take, at the browser and on the server."""

from playwright.async_api import expect

from tests.support.api import eventually


async def search_for_a_rival(visitor):
    await visitor.open()
    await visitor.button("Quick match").click()
    await visitor.sees("Finding a rival")


async def count_down(site, *visitors):
    for visitor in visitors:
        await expect(visitor.page.locator(".countdown")).to_be_visible()
    await site.pass_time(10)
    for visitor in visitors:
        await visitor.is_dealt()


async def enter_lobby(visitor, race):
    await visitor.open(f"race/{race['id']}")
    await expect(visitor.page.locator(".seats")).to_be_visible()


async def played_race(site, players, **settings):
    race = await site.race(players, **settings)
    for player in players:
        race = await site.post(f"/races/{race['id']}/resign", player)
    return race


async def once_noticed(site, check):
    """Presence follows a socket only as the server's clock moves, so move it until `check()`."""

    async def tick_and_check():
        await site.pass_time(0.1)
        return await check()

    await eventually(tick_and_check)


async def seat_becomes(site, race, seat, *, connected):
    async def check():
        return (await site.get(f"/races/{race['id']}"))["seats"][seat]["connected"] is connected

    await once_noticed(site, check)


def shown_race(visitor):
    """The race whose page the visitor is on."""
    return {"id": visitor.page.url.rsplit("/race/", 1)[1]}
