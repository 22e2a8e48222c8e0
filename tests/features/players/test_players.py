import asyncio

from sqlalchemy import select

from rushdeck.app.schema import SCHEMA


async def test_a_name_is_trimmed_and_unique_however_it_is_spelled(server):
    assert (await server.sign_up("  Ada ")).name == "Ada"
    taken = await server.refused("POST", "/players", json={"name": "ＡＤＡ"})
    assert taken == (409, "name_taken")


async def test_of_many_who_want_one_name_at_once_one_gets_it(server):
    tries = [server.request("POST", "/players", json={"name": "Ada"}) for _ in range(8)]
    assert sorted(r.status_code for r in await asyncio.gather(*tries)) == [201] + [409] * 7


async def test_a_token_is_stored_only_as_a_hash(server):
    guest = await server.sign_up()
    stored = await server.db.read(
        lambda conn: str([conn.execute(select(t)).all() for t in SCHEMA.tables.values()])
    )
    assert guest.id in stored
    assert guest.token[8:] not in stored


async def test_the_variants_are_given_as_data(sqlite_server):
    gold, thieves = (await sqlite_server.get("/variants"))["variants"]
    assert (gold["id"], gold["draws"], sum(gold["pile_sizes"])) == (
        "double-gold-rush",
        [3, 2, 1],
        55,
    )
    assert (thieves["name"], thieves["building"]) == ("Thieves Rush", "same_suit")
