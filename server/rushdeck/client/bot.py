"""Playing a seat with a bot: one of Rushdeck's, or any function that chooses moves."""

import asyncio
import inspect
from collections.abc import Callable
from typing import TypeAlias

from rushdeck.bots import Bot, think_time_s
from rushdeck.client.connection import Connection
from rushdeck.client.errors import ApiError, MoveRejected
from rushdeck.protocol import Board, ErrorCode, Strength

Chooser: TypeAlias = Callable[[Board], str | None]
"""Given the seat's own board, the next move, or None to resign."""
Pace: TypeAlias = Callable[[str | None], float]
"""Given the move chosen, the seconds to wait before making it."""

_STALE_BOARD_CODES = (ErrorCode.GAME_OVER, ErrorCode.OUT_OF_SEQUENCE)
"""Rejections that mean the game changed while the move was being chosen."""


async def play_seat(game: Connection, choose: Chooser, *, pace: Pace | None = None) -> None:
    """Get ready, then play until this seat's game ends. An illegal move raises `MoveRejected`."""
    if inspect.iscoroutinefunction(choose):
        raise TypeError("choose runs in a thread, so it must be a plain function, not `async def`.")
    me = game.me
    if me is None:
        raise ApiError(ErrorCode.NOT_SEATED, "A spectator cannot play. Join, then connect.")
    if not me.ready and game.race.status == "waiting":
        await game.ready()
    await game.wait_for_start()
    while game.playing and game.board is not None:
        n = game.n
        # In a thread, so that a slow chooser does not block the event loop.
        move = await asyncio.to_thread(_ask, choose, game.board)
        if pace is not None:
            await asyncio.sleep(pace(move))
        if game.n != n or not game.playing:
            continue
        if move is None:
            await game.resign()
            return
        try:
            await game.move(move)
        except MoveRejected as rejected:
            if rejected.code not in _STALE_BOARD_CODES:
                raise
            if rejected.code == ErrorCode.GAME_OVER:
                await game.wait_until(lambda: not game.playing)


def _ask(choose: Chooser, board: Board) -> str | None:
    try:
        return choose(board)
    except StopIteration as error:  # Python 3.11's futures cannot carry one, and never finish.
        raise RuntimeError("choose ran out of moves. To resign, return None.") from error


async def play_bot(game: Connection, strength: Strength = "medium", *, speed: float = 0) -> None:
    """Play with one of Rushdeck's own bots. `speed` 1 is a person's pace, and 0 is no pauses."""

    def pace(move: str | None) -> float:
        return think_time_s(strength, move, f"{game.race.id}:{game.seat}:{game.n}") / speed

    bot = Bot(await game.rules(), strength)
    await play_seat(game, bot.choose, pace=pace if speed else None)
