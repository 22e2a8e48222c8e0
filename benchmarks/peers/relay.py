"""Playing on the relay, which speaks as much of Rushdeck's protocol as a run needs."""

from collections.abc import Sequence
from itertools import count

from rushdeck.loadtest.metrics import Tally
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import Member
from rushdeck.loadtest.target_server import RushdeckMember, Venue


class RelayVenue(Venue):
    def __init__(self, port: int) -> None:
        self._rooms = (f"ws://127.0.0.1:{port}/{number}" for number in count())

    async def seat(self, tally: Tally, script: Script, seats: int) -> Sequence[Member]:
        room, players = next(self._rooms), list[Member]()
        for seat in range(seats):
            players.append(RushdeckMember(tally, players, f"{room}/{seat}", script.line(seat)))
        return players
