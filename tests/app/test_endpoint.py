import pytest

from rushdeck.app.endpoint import Endpoint
from rushdeck.infra.transport.routing import Cost, Routes


class Unwired:
    pass


def test_a_handler_that_asks_for_an_unknown_service_stops_the_start(sqlite_server):
    routes = Routes("Tests")

    @routes.route("GET", "/things/{thing_id}", cost=Cost.FLAT)
    async def get_thing(things: Unwired, address: str, thing_id: str) -> None:
        pass

    with pytest.raises(LookupError, match=r"get_thing asks for `things`, but .* no .*Unwired"):
        Endpoint(sqlite_server.services, routes.operations)
