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


def test_a_route_must_say_what_it_costs_and_one_that_costs_by_size_must_take_a_budget():
    async def list_things() -> None:
        pass

    with pytest.raises(TypeError, match="cost"):
        Routes("Tests").route("GET", "/things")
    with pytest.raises(TypeError, match="list_things: `budget`"):
        Routes("Tests").route("GET", "/things", cost=Cost.BY_SIZE)(list_things)
