"""A socket: ordered and slow in both directions, liable to break, and with a transcript."""

from typing import NamedTuple

import msgspec

from rushdeck.features.live.service.wire import refuse_and_close
from rushdeck.protocol import ClientMessage, CloseCode, Refusal


class Line(NamedTuple):
    """A message as the server received or sent it, and what was durable at that moment."""

    at_s: float
    message: ClientMessage | bytes
    facts: dict


class Link:
    """The service's `Wire`. With no `race_id`, it is an inbox's."""

    def __init__(self, world, process, race_id, player, on_message):
        self._world, self._on_message = world, on_message
        self.race_id, self.player = race_id, player
        kind, links = ("socket", world.links) if race_id else ("inbox", world.inbox_links)
        self.name = f"{kind} {len(links)} of {player.name if player else 'a spectator'}"
        self.transcript = []
        self.is_open = self.looks_open = True
        """To the server, and to the client."""
        self.close_code = None
        self._is_cut = False
        self._busy_until = {"up": 0, "down": 0}
        self._session = None
        links.append(self)
        process.links.append(self)
        services, address = process.services, "203.0.113.1"
        try:
            if race_id:
                self._session = services.race_sessions.open(self, race_id, address)
            else:
                self._session = services.inbox_sessions.open(self, address)
        except Refusal as refusal:
            refuse_and_close(self, refusal)

    def say(self, message):
        self._carry("up", self._arrive, message)

    def cut(self, noticed_after_s):
        """What is on its way is lost, and the server may not know for a while."""
        self._is_cut, self.looks_open = True, False
        if noticed_after_s:
            self._world.loop.call_later(noticed_after_s, self.close, None)
        else:
            self.close(None)

    def send(self, frame):
        if self.is_open and self._world.strikes("reader is too slow"):
            self.close(CloseCode.SLOW_READER)
        if self.is_open:
            self._note(frame)
            self._carry("down", self._on_message, msgspec.json.decode(frame))

    def cork(self):
        pass

    def close(self, code):
        if self.is_open:
            self.is_open, self.close_code = False, code
            self._world.log(self.name, "closed", code)
            self._carry("down", setattr, self, "looks_open", False)
            if self._session:
                self._session.end()

    def _arrive(self, message):
        if self.is_open:
            self._note(message)
            self._session.receive(message)

    def _note(self, message):
        world = self._world
        world.log(self.name, message)
        self.transcript.append(Line(world.loop.time(), message, world.disk.facts))

    def _carry(self, direction, deliver, *arguments):
        world = self._world
        due = world.loop.time() + world.random.uniform(0, world.weather.network_delay_s)
        self._busy_until[direction] = due = max(due, self._busy_until[direction] + 1e-6)
        world.loop.call_at(due, lambda: self._is_cut or deliver(*arguments))
