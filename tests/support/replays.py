"""A true replay to tamper with. Its claims are worked out here, apart from the server's fold."""

from datetime import UTC, datetime, timedelta

import msgspec

from rushdeck.app.specs.schemas import example
from rushdeck.protocol import Replay
from tests.support.vectors import games, line_ending_in

START = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
LIMIT_MS = 1_800_000
SEED, WINNING_LINE = line_ending_in("won")
COMMITMENT = next(game["commitment"] for game in games("thieves-rush") if game["seed"] == SEED)


def seat_playing(number, name, moves, *, rank, step_ms=1000, ending=None):
    """The summary and the log of a seat that makes these moves at an even pace."""
    events = [{"n": n, "at_ms": n * step_ms, "move": move} for n, move in enumerate(moves, 1)]
    placings = [event["at_ms"] for event in events if event["move"].endswith(">f")]
    if ending:
        at_ms = LIMIT_MS if ending == "timeout" else (len(moves) + 1) * step_ms
        events.append({"n": len(moves) + 1, "at_ms": at_ms, "move": ending})
    player = {"id": f"id-of-{name}", "name": name, "bot": False}
    summary = example(Replay)["race"]["seats"][0] | {
        "seat": number,
        "player": player,
        "status": {None: "won", "resign": "resigned", "timeout": "timed_out"}[ending],
        "n": len(events),
        "foundation": len(placings),
        "time_ms": max(placings, default=0),
        "rank": rank,
    }
    return summary, {"seat": number, "player": dict(player), "events": events}


def replay_of(*seats, **race_fields):
    deal = {
        "variant": "thieves-rush",
        "seed": SEED,
        "commitment": COMMITMENT,
        "solution": list(WINNING_LINE),
    }
    last_ms = max(log["events"][-1]["at_ms"] for _, log in seats)
    race = example(Replay)["race"] | deal
    race |= {
        "capacity": len(seats),
        "proven": True,
        "finished_at": (START + timedelta(milliseconds=last_ms)).isoformat(),
        "seats": [summary for summary, _ in seats],
        **race_fields,
    }
    return {"race": race, "deal_version": 1, **deal, "seats": [log for _, log in seats]}


def true_replay():
    """A winner, two who tie, and one whose time runs out."""
    return replay_of(
        seat_playing(0, "Ada", WINNING_LINE, rank=1),
        seat_playing(1, "Zoë", WINNING_LINE[:80], rank=2, ending="resign"),
        seat_playing(2, "[b]Bo", WINNING_LINE[:80], rank=2, ending="resign"),
        seat_playing(3, "Cy", [], rank=4, ending="timeout"),
    )


def as_struct(replay):
    return msgspec.convert(replay, Replay)
