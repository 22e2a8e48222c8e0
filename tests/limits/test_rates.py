"""Rates. The servers' clock stands still, so a burst is all that anyone gets until it is moved."""

import contextlib
import itertools

import pytest
from websockets.exceptions import ConnectionClosed

from rushdeck.features.live.service.session import MAX_OVER_RATE, QUERY_COST
from rushdeck.infra.runtime import rate_limits as rates
from rushdeck.infra.runtime.limits import UNLIMITED, Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import Refusal
from tests.support.limits import coming_from, refusal_of, turned_away
from tests.support.server import ManualClock, on_both_socket_paths


async def list_variants(server, address):
    return await server.request("GET", "/variants", headers=coming_from(address))


async def test_requests_over_the_burst_wait_for_the_rate(limited):
    server = await limited(request_burst=3, requests_per_s=2)
    for allowed in (3, 2):
        for _ in range(allowed):
            assert (await list_variants(server, "203.0.113.1")).is_success
        assert refusal_of(await list_variants(server, "203.0.113.1")) == (429, "rate_limited", 1)
        server.clock.advance(1)


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ("203.0.113.1", "203.0.113.2", False),
        ("203.0.113.1", "::ffff:203.0.113.1", True),
        ("2001:db8::1", "2001:db8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("203.0.113.1", "198.51.100.7, 203.0.113.1", True),
    ],
)
async def test_an_address_is_one_ipv4_host_or_ipv6_network(limited, first, second, is_shared):
    server = await limited(request_burst=1)
    assert (await list_variants(server, first)).is_success
    assert (await list_variants(server, second)).is_error == is_shared


async def test_health_checks_are_never_limited(limited):
    server = await limited(request_burst=1)
    await server.get("/variants")
    for path in ("/healthz", "/readyz", "/metrics"):
        assert (await server.http.get(path)).is_success


@on_both_socket_paths
async def test_opening_a_socket_counts_as_a_request(limited):
    server = await limited(request_burst=3)
    race = await server.lobby(await server.guests(1))
    await server.socket(race)
    assert await turned_away(await server.connect(race)) == ("rate_limited", 4429)


async def test_sign_ups_are_told_how_long_to_wait_and_that_is_enough(limited):
    server = await limited(sign_ups_per_hour=2)
    await server.guests(2)
    response = await server.request("POST", "/players", json={"name": "Ada"})
    assert refusal_of(response) == (429, "rate_limited", 1800)
    server.clock.advance(1800)
    await server.sign_up("Ada")


@on_both_socket_paths
async def test_moves_over_the_rate_are_rejected_and_can_be_sent_again(limited):
    server = await limited(message_burst=QUERY_COST + 2, messages_per_s=2)
    (player,) = await server.guests(1)
    socket = await server.socket(await server.race([player]), player)
    await socket.play(["d", "d"])
    rejected = await socket.move(3, "d")
    assert (rejected["code"], rejected["state_n"]) == ("rate_limited", 2)
    server.clock.advance(1)
    await socket.play(["d", "d"], first=3)


FLOODS = {
    "moves": lambda raw: raw.send('{"type": "move", "n": 1, "move": "d"}'),
    "hellos": lambda raw: raw.send('{"type": "hello"}'),
    "garbage": lambda raw: raw.send("?"),
    "binary": lambda raw: raw.send(b"?"),
    "pongs": lambda raw: raw.pong(),
    "fragments": lambda raw: raw.send(["", "", ""]),
}


@pytest.mark.parametrize(
    ("flood", "socket_path"),
    # ASGI does not show an application pongs.
    [
        (flood, path)
        for flood in FLOODS
        for path in ("own", "asgi")
        if (flood, path) != ("pongs", "asgi")
    ],
)
async def test_a_socket_that_keeps_going_over_the_rate_is_closed(limited, flood):
    server = await limited(message_burst=10)
    (player,) = await server.guests(1)
    socket = await server.socket(await server.race([player]), player)
    with contextlib.suppress(ConnectionClosed):
        for _ in range(10 + MAX_OVER_RATE):
            await FLOODS[flood](socket.raw)
    assert await turned_away(socket) == ("rate_limited", 4429)


@on_both_socket_paths
async def test_a_flooder_gets_no_fresh_burst_by_coming_back_until_it_is_forgotten(limited):
    server = await limited(message_burst=50)
    race = await server.lobby(await server.guests(1))

    async def hellos_answered(address):
        socket = await server.connect(race, additional_headers=coming_from(address))
        for count in itertools.count():
            await socket.send("hello")
            if (await socket.next("state", "error"))["type"] == "error":
                return count

    flooder = await server.connect(race, additional_headers=coming_from("203.0.113.1"))
    for _ in range(50 + MAX_OVER_RATE + 1):
        await flooder.raw.send("?")
    assert await flooder.close_code() == 4429
    assert await hellos_answered("203.0.113.1") == rates.BURST_AFTER_FLOOD // QUERY_COST
    assert await hellos_answered("203.0.113.2") == 50 // QUERY_COST
    server.clock.advance(rates.FLOOD_REMEMBERED_S)
    assert await hellos_answered("203.0.113.1") == 50 // QUERY_COST


def test_lifting_the_rates_leaves_the_bounds_on_memory():
    lifted, defaults = Limits().without_rates(), Limits()
    assert lifted.requests_per_s == lifted.max_sockets_per_address == UNLIMITED
    for bound in ("max_outbox_bytes", "max_unanswered", "max_queued_moves", "max_sockets"):
        assert getattr(lifted, bound) == getattr(defaults, bound)


def test_idle_time_saves_up_no_more_than_the_burst():
    clock = ManualClock()
    limiter = RateLimiter(clock, "tries", per_s=10, burst=1)
    limiter.spend("key")
    clock.advance(3600)
    limiter.spend("key")
    with pytest.raises(Refusal, match="Too many tries"):
        limiter.spend("key")


def test_a_clock_that_is_set_back_locks_nobody_out():
    clock = ManualClock()
    limiter = RateLimiter(clock, "tries", per_s=1, burst=1)
    limiter.spend("key")
    clock.advance(-3600)
    with pytest.raises(Refusal) as refused:
        limiter.spend("key")
    clock.advance(refused.value.retry_after_s)
    limiter.spend("key")


def test_a_forgetful_limiter_drops_full_buckets_and_keeps_debts():
    clock = ManualClock()
    limiter = rates.ForgetfulRateLimiter(clock, "tries", per_s=1, burst=2)
    limiter.spend("gone")
    gone = limiter.bucket("gone")
    limiter.borrow("debtor", 10)
    clock.advance(1)
    limiter.spend("newcomer")
    assert limiter.bucket("gone") is not gone
    with pytest.raises(Refusal):
        limiter.spend("debtor")


def test_a_limiter_forgets_the_quietest_keys_and_not_the_busiest(monkeypatch):
    monkeypatch.setattr(rates, "MAX_KEYS", 3)
    limiter = RateLimiter.hourly(ManualClock(), "tries", per_hour=1)
    limiter.spend("quiet")
    limiter.spend("busy")
    for passer_by in "abcde":
        limiter.spend(passer_by)
        with pytest.raises(Refusal):
            limiter.spend("busy")
    limiter.spend("quiet")
