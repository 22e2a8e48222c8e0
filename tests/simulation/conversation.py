"""The promises that concern one socket's messages as a sequence."""

from collections import deque
from typing import NamedTuple

import msgspec

from rushdeck.protocol import Hello, MakeMove
from tests.simulation.truth import require

STAGE = {"waiting": 0, "running": 1, "finished": 2, "cancelled": 2}


class Offer(NamedTuple):
    """A move that reached the server. `outcome` is "ack", a code, or None with no answer."""

    n: int
    move: str
    outcome: str | None
    is_blind: bool = False
    """Whether it followed a rejection, and so was made for a position its sender never saw."""


class Conversation:
    def __init__(self, link):
        self._link = link
        self.offers = []
        self._waiting = deque()
        self._heard = None
        """Each seat's last event, as this socket knows it."""
        self._seat = self._race = self._rejected_at = None
        self._hellos = 0
        self._unseated = 0
        """Errors that may each have answered a move, from before the socket had a seat."""
        for line in link.transcript:
            if isinstance(line.message, bytes):
                message = msgspec.json.decode(line.message)
                getattr(self, f"_on_{message['type']}")(message)
            elif isinstance(line.message, MakeMove):
                self._waiting.append((line.message, line.facts.get(link.race_id), self._hellos))
            elif isinstance(line.message, Hello):
                self._hellos += 1
        self.offers += [Offer(move.n, move.move, None) for move, *_ in self._waiting]

    def check_caught_up(self, facts, latest):
        """For a socket that is still open, given what was durable a while ago, and what is now."""
        player = self._link.player
        own, own_now = (f.seat_of.get(player.id) if player else None for f in (facts, latest))
        require(self._race, "A hello got no state.")
        # A request that a fault held up may have taken the seat away since.
        require(own is None or self._seat in (own, own_now), "A socket was not told of its seat.")
        is_behind = STAGE[self._race["status"]] < STAGE[facts.status]
        require(not is_behind, "A socket never heard that its race is", facts.status)
        require(len(self._waiting) <= self._unseated, "A move got no answer.", self._waiting)
        for number, n in facts.stored.items():
            heard = self._heard.get(number, 0)
            require(number == own or heard >= n, f"Seat {number} is at {n}, its news at {heard}.")

    def _on_state(self, state):
        self._seat, self._race = state["seat"], state["race"]
        self._heard = {seat["seat"]: seat["n"] for seat in self._race["seats"]}
        has_started = self._race["status"] in ("running", "finished")
        is_owed = has_started and self._seat is not None
        is_right = is_owed == (state["board"] is not None) or self._may_be_void()
        require(is_right, "A state has a board only in play.")

    def _may_be_void(self):
        """It ran out unseen in an outage, perhaps, and then its cards stay unseen."""
        race = self._race
        own = [(seat["status"], seat["n"]) for seat in race["seats"] if seat["seat"] == self._seat]
        tracks_boards = race["kind"] != "custom" or race["round"]
        return race["outage"] and tracks_boards and own == [("timed_out", 1)]

    def _on_race(self, message):
        require(self._race, "A race message came before any state.")
        require(message["race"]["version"] > self._race["version"], "A race went back in time.")
        self._race = message["race"]

    def _on_moved(self, message):
        require(self._race, "News came before any state.")
        for event in message["events"]:
            number, expected = event["seat"], self._heard.get(event["seat"], 0) + 1
            require(number != self._seat, "A player got news of their own seat.")
            require(event["n"] == expected, f"Event {expected} was due, but news has", event)
            self._heard[number] = expected

    def _on_ack(self, ack):
        move, _, hellos = self._answered(ack)
        rejected_n, hellos_then = self._rejected_at or (move.n, hellos)
        is_blind = move.n > rejected_n and hellos == hellos_then
        self.offers.append(Offer(move.n, move.move, "ack", is_blind))
        if not is_blind:
            self._rejected_at = None

    def _on_rejected(self, rejected):
        move, facts, hellos = self._answered(rejected)
        self.offers.append(Offer(move.n, move.move, rejected["code"]))
        if not self._rejected_at or self._rejected_at[1] != hellos or move.n < self._rejected_at[0]:
            self._rejected_at = move.n, hellos
        if facts and rejected["code"] not in ("unavailable", "internal"):
            is_current = rejected["state_n"] >= facts.stored.get(self._seat, 0)
            is_unseen = rejected["board"] is None and self._may_be_void()
            require(is_current or is_unseen, "A rejection has a stale board.", rejected["state_n"])

    def _on_error(self, error):
        self._unseated += error["code"] == "not_seated"

    def _answered(self, answer):
        waiting = self._waiting
        while self._unseated and waiting and not self._answers(answer, waiting[0][0]):
            waiting.popleft()
            self._unseated -= 1
        require(waiting and self._answers(answer, waiting[0][0]), "Out of order:", answer)
        return waiting.popleft()

    @staticmethod
    def _answers(answer, move):
        text = move.move.strip().lower()
        return (answer["n"], answer.get("move", text)) == (move.n, text)
