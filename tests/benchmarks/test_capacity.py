import pytest

from benchmarks.capacity import STEPS, search


@pytest.mark.parametrize("overload", [{"ack_p99_ms": 50}, {"errors": 1}])
@pytest.mark.parametrize("limit", [1500, 5000, 16_000])
async def test_the_search_ends_within_a_tenth_below_the_true_capacity(limit, overload):
    async def measure(races):
        figures = {"players": 4 * races, "ack_p99_ms": 49, "errors": 0}
        return figures if 4 * races <= limit else figures | overload

    assert 0.9 * limit <= (await search(measure, STEPS))["capacity"] <= limit


async def test_a_server_that_serves_no_load_has_no_capacity():
    async def measure(races):
        return {"errors": 1}

    assert (await search(measure, STEPS))["capacity"] == 0
