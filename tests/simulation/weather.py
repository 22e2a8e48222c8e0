"""How rough a run is.

Each run turns on only some kinds of fault. With all of them at once, games would seldom get far
enough to meet the rarer ones.
"""

from dataclasses import dataclass

FAULTS = {
    "read fails": 0.1,
    "commit fails": 0.15,
    "commit succeeds but reports failure": 0.15,
    "commit lands after reporting failure": 0.05,
    "transaction is run again": 0.2,
    "database stalls": 0.04,
    "broker drops": 0.6,
    "broker doubles": 0.4,
    "broker lags": 0.3,
    "reader is too slow": 0.02,
    "process crashes": 0.25,
    "process restarts": 0.25,
    "outage": 0.08,
    "clock steps": 0.3,
    "process freezes with a race locked": 0.3,
    "end step throws": 0.4,
}
"""The highest chance of each, per transaction, message, ending or half second."""


@dataclass
class Weather:
    chances: dict[str, float]
    database_delay_s: float
    network_delay_s: float

    @classmethod
    def drawn(cls, random):
        chances = {
            fault: random.uniform(0, most) if random.random() < 0.5 else 0
            for fault, most in FAULTS.items()
        }
        return cls(chances, random.choice([0.001, 0.01, 0.04]), random.choice([0.001, 0.01, 0.06]))

    def clear(self):
        self.chances = dict.fromkeys(self.chances, 0)
        self.database_delay_s = self.network_delay_s = 0.001
