"""The entrants of a tournament, each with sockets of their own, as a browser has."""

import asyncio
from collections import Counter
from collections.abc import Callable
from itertools import count
from random import Random
from time import monotonic, time

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, insert, update

from benchmarks.large_races import Owner, add_players
from benchmarks.processes import CannotMeasure
from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import RESERVE, add_deal
from rushdeck.features.tournaments.store.scores import NO_TOTAL
from rushdeck.features.tournaments.tables import entrants, tournaments
from rushdeck.loadtest.websocket import WebSocket
from rushdeck.protocol import Hello, InboxRound, MakeMove
from rushdeck.rules import VARIANTS, deal, legal_moves
from rushdeck.solver.proving import first_proven

VARIANT = "double-gold-rush"
PATIENCE_S = 120
ARRIVALS_AT_ONCE = 1000
"""Many more would overflow the listen queue, and these clients do not try again."""


def stock_pool(conn: Connection, rounds: int) -> None:
    """With a deal whose first move can place a card, so that one move each spreads the field."""
    variant = VARIANTS[VARIANT]
    seeds = (
        seed
        for seed in map(str, count())
        if any(move.text.endswith(">f") for move in legal_moves(deal(variant, seed)))
    )
    proven = first_proven(variant, seeds)
    assert proven is not None
    solution = " ".join(move.text for move in proven.solution)
    for _ in range(RESERVE + rounds):
        add_deal(conn, VARIANT, Deal(proven.seed, solution, proven.difficulty))


def enter_new_players(conn: Connection, tournament_id: str, how_many: int) -> list[Owner]:
    now = round(time() * 1000)
    owners = add_players(conn, how_many, now)
    entry = {"tournament_id": tournament_id, "status": "entered", "joined_at": now, **NO_TOTAL}
    conn.execute(insert(entrants), [{**entry, "player_id": owner.player.id} for owner in owners])
    counted = tournaments.c.entrants + how_many
    conn.execute(update(tournaments).filter_by(id=tournament_id).values(entrants=counted))
    return owners


class _Board(Struct):
    legal: list[str]


class _Race(Struct):
    status: str


class _Message(Struct):
    """Only what an entrant needs of any message. The decoder skips the rest."""

    type: str
    code: str = ""
    board: _Board | None = None
    race: _Race | None = None
    rounds: list[InboxRound] = []


_decode = msgspec.json.Decoder(_Message).decode


class Field:
    """Each entrant goes to the table that their inbox names, and answers a board with one move."""

    def __init__(self, server_url: str) -> None:
        self.errors = Counter[str]()
        self.seated_at: dict[str, float] = {}
        self.board_at: dict[str, float] = {}
        """Both by token, in Unix seconds."""
        self.moved: set[str] = set()
        self.saw_the_end: set[str] = set()
        self._url = f"ws{server_url.removeprefix('http')}/api/v1"
        self._opened: list[WebSocket] = []
        self._tables: dict[str, WebSocket] = {}
        self._sitting: set[asyncio.Task[None]] = set()
        self._arrivals = asyncio.Semaphore(ARRIVALS_AT_ONCE)
        self._random = Random(0)

    async def open_inbox(self, token: str) -> None:
        answered = asyncio.Event()

        def read(frame: bytes) -> None:
            answered.set()
            message = _decode(frame)
            if message.type == "error":
                self.errors[message.code] += 1
            for round in message.rounds:
                if round.race_id:
                    self.sit(token, round.race_id)

        await self._greet(WebSocket(f"{self._url}/me/ws", read, self._count_close), token)
        await answered.wait()

    def sit(self, token: str, race_id: str) -> None:
        if token not in self._tables:
            url = f"{self._url}/races/{race_id}/ws"
            socket = WebSocket(url, lambda frame: self._read(token, frame), self._count_close)
            self._tables[token] = socket
            self._sitting.add(asyncio.create_task(self._arrive(socket, token)))

    async def wait_until(self, is_done: Callable[[], bool], what: str) -> None:
        give_up_at = monotonic() + PATIENCE_S
        while not is_done():
            if self.errors or monotonic() > give_up_at:
                raise CannotMeasure(f"Not every entrant {what}. Errors: {dict(self.errors)}")
            for task in [task for task in self._sitting if task.done()]:
                self._sitting.remove(task)
                task.result()
            await asyncio.sleep(0.1)

    async def aclose(self) -> None:
        for task in self._sitting:
            task.cancel()
        await asyncio.gather(*self._sitting, return_exceptions=True)
        for socket in self._opened:
            socket.close()

    async def _arrive(self, socket: WebSocket, token: str) -> None:
        await self._arrivals.acquire()  # Until the first `state`.
        await self._greet(socket, token)

    async def _greet(self, socket: WebSocket, token: str) -> None:
        self._opened.append(await socket.open())
        socket.send(msgspec.json.encode(Hello(token)))

    def _read(self, token: str, frame: bytes) -> None:
        now, message = time(), _decode(frame)
        if message.type in ("error", "rejected"):
            self.errors[message.code] += 1
        elif message.type == "ack":
            self.moved.add(token)
        elif message.type == "race" and message.race and message.race.status == "finished":
            self.saw_the_end.add(token)
        elif message.type == "state":
            if token not in self.seated_at:
                self.seated_at[token] = now
                self._arrivals.release()
            if message.board and token not in self.board_at:
                self.board_at[token] = now
                self._tables[token].send(msgspec.json.encode(self._first_move(message.board)))

    def _first_move(self, board: _Board) -> MakeMove:
        """Four in five place a card, each at a time of their own. The rest tie."""
        placing = [move for move in board.legal if move.endswith(">f")]
        others = [move for move in board.legal if move not in placing]
        return MakeMove(1, (placing if self._random.random() < 0.8 else others)[0])

    def _count_close(self, code: int) -> None:
        self.errors[f"closed_{code}"] += 1
