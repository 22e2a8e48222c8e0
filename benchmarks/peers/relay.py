"""Playing on the relay, which speaks as much of Rushdeck's protocol as a run needs."""

from collections.abc import Sequence
from itertools import count

from rushdeck.client.load.lines import Script
from rushdeck.client.load.member import Member
from rushdeck.client.load.tally import Tally
from rushdeck.client.load.venue import RushdeckMember, Venue


class RelayVenue(Venue):
    def __init__(self, port: int) -> None:
        self._rooms = (f"ws://127.0.0.1:{port}/{number}" for number in count())

    async def seat(self, tally: Tally, script: Script, seats: int) -> Sequence[Member]:
        room, players = next(self._rooms), list[Member]()
        for seat in range(seats):
            players.append(RushdeckMember(tally, players, f"{room}/{seat}", script.line(seat)))
        return players
