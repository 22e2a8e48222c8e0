"""The promises that a fault stays in its own race, and that no clock step shortens a game."""

import msgspec

from rushdeck.protocol import MakeMove
from tests.simulation.truth import require

DISAGREEMENT_MS = 100
"""Between processes' clocks, with room to spare."""
SLOW_START_MS = 1000
"""A race's start may become durable this long after its clock began."""


def check_faults_stay_in_their_race(world):
    for link in world.links:
        for message in _sent(link, "rejected", "error"):
            is_blamed = message["code"] == "internal"
            require(not is_blamed or link.race_id in world.ever_faulty, "A fault spread.", message)


def check_times_are_true(world):
    """A move's time lies between its first arrival and its ack, by a clock that never steps."""
    tally = world.tally
    if tally["outage"] and tally["clock steps"]:
        return  # With no process running, nothing can measure the time that passed.
    is_unbroken = not (tally["outage"] or tally["process crashes"] or tally["process restarts"])
    arrived_s = _first_arrivals(world)
    for link in world.links:
        for line in link.transcript:
            ack = isinstance(line.message, bytes) and msgspec.json.decode(line.message)
            if ack and ack["type"] == "ack":
                started_s = world.disk.started_at_s[link.race_id]
                least_ms = (arrived_s[link.race_id, link.player.id, ack["n"]] - started_s) * 1000
                most_ms = (line.at_s - started_s) * 1000 + SLOW_START_MS
                require(ack["at_ms"] >= least_ms - DISAGREEMENT_MS, "A time is too short.", ack)
                require(ack["at_ms"] <= most_ms or not is_unbroken, "A time is too long.", ack)


def _first_arrivals(world):
    moves = [(c.at_s, c.race_id, c.player.id, c.move.n) for c in world.calls if c.move]
    moves += [
        (line.at_s, link.race_id, link.player.id, line.message.n)
        for link in world.links
        for line in link.transcript
        if link.player and isinstance(line.message, MakeMove)
    ]
    return {tuple(key): at_s for at_s, *key in sorted(moves, reverse=True)}


def _sent(link, *types):
    frames = (line.message for line in link.transcript if isinstance(line.message, bytes))
    return [message for message in map(msgspec.json.decode, frames) if message["type"] in types]
