"""A client that plays, undoes, pipelines, resends, blunders, vanishes and returns."""

import asyncio

import msgspec

from rushdeck.protocol import CloseCode, Hello, MakeMove, NewMove, Ready, Resign
from tests.simulation.link import Link
from tests.support.limits import budget_of


class Device:
    """`who` is None for a spectator. With a `line`, it plays that to its end, in long bursts."""

    def __init__(self, world, race_id, who, line=None):
        self._world, self._random = world, world.random
        self._race_id, self._who, self._line = race_id, who, line
        self._link = None
        self._n, self._board, self._is_playing = 0, None, False
        self._sent = []
        self._unanswered = []

    async def run(self):
        random = self._random
        habits = {
            self._move: 40,
            self._pipeline: 14,
            self._undo: 5,
            self._resend: 6,
            self._blunder: 4,
            self._move_by_request: 5,
            self._look: 3,
            self._hello: 3,
            self._vanish: 4,
            self._resign: 1,
        }
        weights = [weight * random.choice([0, 1, 1, 2]) + 0.01 for weight in habits.values()]
        pace_s = random.choice([0.15, 0.3, 0.6])
        while True:
            if not (self._link and self._link.looks_open):
                await self.connect()
            elif self._is_playing:
                random.choices(list(habits), weights)[0]()
            elif random.random() < 0.25:
                idle = [self._look, self._hello, self._vanish, self._resend, self._move]
                random.choice([*idle, lambda: self._link.say(Ready())])()
            await self._world.pause(pace_s)

    async def connect(self):
        world, who = self._world, self._who
        if self._link and self._link.looks_open:
            return
        if self._link and self._link.close_code == CloseCode.TAKEN_OVER:
            await world.pause(1)
        if world.processes:
            process = self._random.choice(world.processes)
            self._link = Link(world, process, self._race_id, who and who.player, self._hear)
            self._hello()
            for move in self._unanswered:
                self._link.say(move)

    def _hear(self, message):
        kind = message["type"]
        if kind in ("ack", "rejected"):
            self._unanswered = [move for move in self._unanswered if move.n != message["n"]]
        elif kind == "error":
            self._unanswered = []
        if kind in ("state", "ack", "rejected") and message["board"]:
            n = message.get("state_n", message["n"])
            if n >= self._n:
                self._n, self._board = n, message["board"]
        if kind == "state":
            self._is_playing = message["board"] is not None
        elif message.get("code") == "game_over" or message.get("status", "playing") != "playing":
            self._is_playing = False

    def _next(self, text=None):
        """The next move, built on those that have no answer yet."""
        n = max([self._n, *(move.n for move in self._unanswered)]) + 1
        if self._line:
            return MakeMove(n, self._line[min(n, len(self._line)) - 1])
        legal = self._board["legal"] if self._board and n == self._n + 1 else []
        placing = [move for move in legal if move.endswith("f")]
        return MakeMove(n, text or self._random.choice(placing * 4 + legal or ["d"]))

    def _send(self, move):
        self._sent.append(move)
        self._unanswered.append(move)
        self._link.say(move)

    def _move(self):
        for _ in range(self._random.randint(1, len(self._line) // 2) if self._line else 1):
            self._send(self._next())

    def _pipeline(self):
        self._move()
        for _ in range(self._random.randint(1, 4)):
            self._send(self._next(self._random.choice(["d", "d", "d", " D", "u", "w>f"])))

    def _undo(self):
        self._send(self._next("u"))

    def _resend(self):
        for move in self._sent[-self._random.randint(1, 4) :]:
            self._link.say(move)

    def _blunder(self):
        n = max(1, self._next().n + self._random.choice([0, 0, -1, -2, 1, 7]))
        wrong = ["t0>t0", "pass"] if self._line else ["t0>t0", "pass", "r", "d", "resign"]
        self._link.say(MakeMove(n, self._random.choice(wrong)))

    def _hello(self):
        self._link.say(Hello(self._who and self._who.token))

    def _vanish(self):
        self._link.cut(noticed_after_s=self._random.choice([0, 0.05, 1]))

    def _resign(self):
        if self._random.random() < 0.5:
            self._link.say(Resign())
        else:
            self._ask(lambda services: services.races.resign(self._race_id, self._who.player.id))

    def _move_by_request(self):
        move = self._next()

        async def ask(services):
            wanted = NewMove(move.n, move.move)
            ack = await services.seats.move(
                budget_of(services), self._race_id, self._who.player.id, wanted
            )
            asyncio.get_running_loop().call_soon(self._hear, msgspec.to_builtins(ack))
            return ack

        self._ask(ask, move)

    def _look(self):
        race_id, viewer = self._race_id, self._who and self._who.player.id

        async def replay(services):
            return (await services.replays.whole(budget_of(services), race_id, viewer))[0]

        looks = [
            lambda services: services.races.get(race_id, viewer),
            replay,
        ]
        if viewer:
            looks.append(
                lambda services: services.seats.board(budget_of(services), race_id, viewer)
            )
        self._ask(self._random.choice(looks))

    def _ask(self, ask, move=None):
        self._world.spawn(self._world.request(self._who, ask, self._race_id, move))
