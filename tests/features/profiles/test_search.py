from tests.support.operating import invoke


async def found(server, name):
    return [player["name"] for player in (await server.get("/players", name=name))["players"]]


async def test_the_exact_match_comes_first_and_then_names_that_begin_so(server, database_url):
    for name in ("Adam", "ADA", "Ada L", "Bad Ada", "Ad", "Ада", "100%"):
        await server.sign_up(name)
    await server.request("DELETE", "/me", await server.sign_up("Adair"))
    await invoke("admin", "ban", (await server.sign_up("Adage")).id, "--database-url", database_url)
    assert await found(server, " ada ") == ["ADA", "Ada L", "Adam"]
    assert await found(server, "аД") == ["Ада"]
    assert [await found(server, text) for text in ("%", "_", "a\0", "Deleted")] == [[]] * 4


async def test_a_search_needs_a_name_and_gives_at_most_twenty(sqlite_server):
    for query in ("", "?name=", "?name=%20", f"?name={'a' * 101}"):
        assert await sqlite_server.refused("GET", f"/players{query}") == (400, "bad_request")
    await sqlite_server.guests(21)
    assert len(await found(sqlite_server, "player")) == 20


async def test_an_empty_name_is_not_called_missing(sqlite_server):
    assert "first letter" in (await sqlite_server.request("GET", "/players?name=")).text
