"""Moves that have no final answer yet, and which of them to send. No I/O.

The server answers every move, in order, and repeats the `ack` of a move that it has already stored.
So it is always safe to resend them all, oldest first.
"""

from asyncio import Future
from collections import deque
from itertools import islice

from rushdeck.client.errors import ClientError, MoveRejected
from rushdeck.protocol import Ack, ErrorCode, MakeMove, Rejected

MAX_UNANSWERED = 200
PASSING_CODES = (ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE)
"""Transient rejections, after which the move is resent."""


class PendingMoves:
    def __init__(self) -> None:
        self._moves: deque[tuple[MakeMove, Future[Ack]]] = deque()
        self._sent = 0
        self._answers_to_skip = 0
        """Answers still to come for moves that were sent behind a rejected one."""

    def __len__(self) -> int:
        return len(self._moves)

    def add(self, board_n: int, move: str, answer: Future[Ack]) -> None:
        """Queue a move behind the others, or else on the board after event `board_n`."""
        last_n = self._moves[-1][0].n if self._moves else board_n
        self._moves.append((MakeMove(last_n + 1, move), answer))

    def take_unsent(self) -> list[MakeMove]:
        if self._answers_to_skip:
            return []
        moves = [move for move, _ in islice(self._moves, self._sent, MAX_UNANSWERED)]
        self._sent += len(moves)
        return moves

    def start_over(self) -> None:
        """Mark every move as unsent, for a new socket."""
        self._sent = self._answers_to_skip = 0

    def settle(self, answer: Ack | Rejected) -> str | None:
        """Take the server's next answer. If it has stopped the queue, return its error code."""
        if self._answers_to_skip:
            self._answers_to_skip -= 1
            return None
        if not self._sent or answer.n != self._moves[0][0].n:
            return None
        if isinstance(answer, Ack):
            self._sent -= 1
            _, future = self._moves.popleft()
            if not future.done():
                future.set_result(answer)
            return None
        self._sent, self._answers_to_skip = 0, self._sent - 1
        if answer.code not in PASSING_CODES:
            self.fail(MoveRejected(answer))
        return answer.code

    def fail(self, error: ClientError) -> None:
        self._sent = 0
        while self._moves:
            _, future = self._moves.popleft()
            if not future.done():
                future.set_exception(error)
                # Callers stop at the first failure; asyncio would log each of the rest as lost.
                future.exception()
