import pytest

from rushdeck.infra.transport.origins import Origins, parse_origins
from rushdeck.infra.transport.uvicorn.server import HttpSettings
from tests.support.server import on_both_socket_paths

FRIEND, OTHER = "https://friend.example", "https://other.example"
ALLOWED = "Access-Control-Allow-Origin"


async def preflight(server, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    return (await server.request("OPTIONS", "/races", headers=headers)).headers


@on_both_socket_paths
async def test_by_default_a_page_on_any_origin_can_play_with_a_token(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    allowed = await preflight(server, OTHER)
    assert allowed[ALLOWED] == "*"
    assert "authorization" in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    failure = await server.request("GET", "/nowhere", headers={"Origin": OTHER})
    assert failure.headers[ALLOWED] == "*"
    socket = await server.socket(await server.race([ada]), ada, origin=OTHER)
    assert (await socket.move(1, "d"))["type"] == "ack"


@on_both_socket_paths
async def test_an_operator_can_name_the_origins(sqlite_url, start_server):
    server = await start_server(sqlite_url, settings=HttpSettings(Origins((FRIEND,), (FRIEND,))))
    race = await server.race([await server.sign_up()])
    assert (await preflight(server, FRIEND))[ALLOWED] == FRIEND
    assert ALLOWED not in await preflight(server, OTHER)
    for origin in (FRIEND, server.url, None):
        assert (await server.socket(race, origin=origin)).state["race"] == race
    assert await (await server.connect(race, origin=OTHER)).close_code() == 4403


def test_origins_are_read_as_people_type_them():
    assert parse_origins("https://Friend.example/, https://other.example") == (FRIEND, OTHER)
    with pytest.raises(ValueError, match="not an origin"):
        parse_origins("friend.example")
