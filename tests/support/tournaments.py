"""A tournament on a real server, played to the results that a test wants."""

from datetime import timedelta

from rushdeck.infra.common.times import to_datetime
from tests.support.competition import VARIANT, every_page, play, stock

LIVE = {"time_limit_s": 600}
WINDOW = {"window_s": 3600, "time_limit_s": 600}
LIVE_COUNTDOWN_S = 10
WINDOW_COUNTDOWN_S = 3


def after(server, **duration):
    """A time so far ahead, as it is sent."""
    return (to_datetime(server.clock.now()) + timedelta(**duration)).isoformat()


class Event:
    @classmethod
    async def make(cls, server, rounds, names=(), organiser=None, **settings):
        """New players of these names have joined it. `event["Ada"]` is one."""
        self = cls()
        self.server, self.organiser = server, organiser or await server.sign_up()
        await stock(server)
        settings = {"name": "Friday night", "variant": VARIANT, "rounds": rounds, **settings}
        self.id = (await server.post("/tournaments", self.organiser, **settings))["id"]
        self.path, self.players = f"/tournaments/{self.id}", {}
        for name in names:
            await self.join(name)
        return self

    def __getitem__(self, name):
        return self.players[name]

    async def join(self, name):
        self.players[name] = self.players.get(name) or await self.server.sign_up(name)
        return await self.server.post(f"{self.path}/join", self[name])

    async def get(self, who=None):
        return await self.server.get(self.path, who or self.organiser)

    async def do(self, action, **body):
        return await self.server.post(f"{self.path}/{action}", self.organiser, **body)

    async def refused(self, action, who=None, **body):
        path = f"{self.path}/{action}"
        return await self.server.refused("POST", path, who or self.organiser, json=body)

    async def attempt(self, name, round):
        return await self.server.post(f"{self.path}/rounds/{round}/attempt", self[name])

    async def pass_time(self, seconds=0):
        """The jobs run again, since a round's end can make the next one's deal and opening due."""
        await self.server.pass_time(seconds)
        await self.server.run_jobs()

    async def play_round(self, round, cards):
        """Start a round, have each named player place so many cards and resign, and end it."""
        await self.do("start", round=round)
        races = {name: await self.attempt(name, round) for name in cards}
        await self.server.pass_time(LIVE_COUNTDOWN_S + 1)
        for name, placed in cards.items():
            await play(self.server, races[name], self[name], placed)
        return await self.do("end-round", round=round)

    async def entries(self, **params):
        return await every_page(self.server, f"{self.path}/standings", who=self.organiser, **params)

    async def table(self):
        """Each row has a rank, a name, the points, and those of each round with a seat."""
        return [
            (e["rank"], e["player"]["name"], e["points"], [r["points"] for r in e["rounds"]])
            for e in await self.entries()
        ]

    async def statuses(self):
        tournament = await self.get()
        return tournament["status"], [round["status"] for round in tournament["rounds"]]
