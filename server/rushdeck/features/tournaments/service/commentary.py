"""The boards of a round as they are played, for its commentators alone.

They are polled, and not sent on a race's socket: the leaders sit in many races, and a socket that
entrants share then never carries anybody else's cards.
"""

from collections import OrderedDict

from rushdeck import protocol
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game, opening
from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.features.races.service.folding import play_on
from rushdeck.features.tournaments.store.commentary import (
    Shown,
    load_for_commentator,
    seats_to_show,
)
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.protocol import CommentaryQuery, ErrorCode, Refusal

MAX_CACHED_GAMES = 500


class Commentary:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._games: OrderedDict[int, Game] = OrderedDict()
        """By seat id."""

    async def boards(
        self, budget: Budget, id: str, player_id: str, query: CommentaryQuery
    ) -> protocol.Commentary:
        tournament = await self._db.read_quick(load_for_commentator, id, player_id)
        pinned = tuple(query.players.replace(",", " ").split())
        if not all(map(is_id, pinned)):
            raise Refusal(ErrorCode.BAD_REQUEST, "players: Give players' ids, joined by commas.")
        round = next(reversed(tournament.opened), None)
        if round is None or round.deal is None:
            return protocol.Commentary(round.number if round else None, [])
        budget.charge(prices.ranking(tournament.size) + prices.describing(boards=query.limit))
        wanted = id, round.number, pinned, query.limit
        shown = await budget.run(
            (seats_to_show, wanted), lambda: self._db.read(seats_to_show, *wanted)
        )
        boards = []
        for seat in shown:
            game = await self._game(budget, round.deal, seat)
            boards.append(
                protocol.CommentaryBoard(
                    player=seat.player,
                    pinned=seat.player.id in pinned,
                    race_id=seat.race_id,
                    seat=seat.number,
                    status=seat.status,
                    n=game.n,
                    foundation=game.foundation,
                    time_ms=game.time_ms,
                    board=None if seat.status == "waiting" else views.game_board(game),
                )
            )
        return protocol.Commentary(round.number, boards)

    async def _game(self, budget: Budget, shared: SharedDeal, seat: Shown) -> Game:
        game = self._games.get(seat.seat_id) or opening(shared.variant, shared.deal.seed)
        budget.charge(prices.playing_events(max(0, seat.n - game.n)))
        self._games[seat.seat_id] = game = await play_on(
            self._db, budget, game, seat.seat_id, seat.n
        )
        self._games.move_to_end(seat.seat_id)
        if len(self._games) > MAX_CACHED_GAMES:
            self._games.popitem(last=False)
        return game
