"""Playing on the relay, which speaks as much of Rushdeck's protocol as a run needs."""

from collections.abc import Sequence
from itertools import count

from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import RushdeckClient, TargetServer


class RelayTarget(TargetServer):
    def __init__(self, port: int) -> None:
        self._rooms = (f"ws://127.0.0.1:{port}/{number}" for number in count())

    async def seat(self, metrics: Metrics, script: Script, seats: int) -> Sequence[SimulatedClient]:
        room, players = next(self._rooms), list[SimulatedClient]()
        for seat in range(seats):
            players.append(RushdeckClient(metrics, players, f"{room}/{seat}", script.line(seat)))
        return players
