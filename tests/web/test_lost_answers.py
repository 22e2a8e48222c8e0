"""A second try after a lost answer makes no second race or tournament."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def lose_one_answer(visitor, path):
    async def lose(route):
        await route.fetch()
        await route.abort()

    await visitor.page.route(f"**/api/v1/{path}", lose, times=1)


@pytest.mark.parametrize("lost", ["races", "races/*/bots"])
async def test_a_race_is_made_once(site, visit, lost):
    ada = await site.sign_up()
    visitor = await visit(site, ada)
    await visitor.open()
    await lose_one_answer(visitor, lost)
    await visitor.button("Race a bot").click()
    await visitor.is_told("cannot be reached")
    await visitor.button("Race a bot").click()
    await visitor.page.wait_for_url("**/#/race/*")
    (race,) = (await site.get(f"/players/{ada.id}/races", ada))["races"]
    assert [seat["kind"] for seat in race["seats"]] == ["player", "bot"]
    assert race["starts_at"]
    visitor.forgive("ERR_FAILED")


async def test_a_tournament_is_made_once(site, visit):
    ada = await site.sign_up()
    visitor = await visit(site, ada)
    await visitor.open("tournaments/new")
    await lose_one_answer(visitor, "tournaments")
    await visitor.button("Create the tournament").click()
    await visitor.sees("cannot be reached")
    await visitor.button("Create the tournament").click()
    await visitor.sees("Link for friends")
    (made,) = (await site.get("/tournaments", ada, mine=True))["tournaments"]
    assert visitor.page.url.endswith(made["id"])
    visitor.forgive("ERR_FAILED")
