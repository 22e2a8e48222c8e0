"""Best-first search among the positions that share a point in the stock.

Positions are compared only at the same point in the stock. Across the whole game, a position
that has not yet drawn its awkward cards always looks better than one that has.

Three kinds of move are left out, and none of them loses a win:

- any other move, while a card can be placed safely;
- a move to an empty pile other than the first, or of a whole pile to an empty one;
- where runs move, shifting one between two cards that both take it, unless that frees a card for
  the foundations. The two cards are alike in all else, so the shift can wait until then.
"""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from rushdeck.rules import DECK_SIZE, Position, Variant
from rushdeck.rules.cards import KING
from rushdeck.rules.moves import FOUNDATION, WASTE
from rushdeck.rules.variants import PILE_COUNT
from rushdeck.solver.foundations import foundations_at
from rushdeck.solver.stacks import BIT, Stack, Tableau
from rushdeck.solver.talon import Stock, Talon
from rushdeck.solver.weights import Weights

STOCK_MOVE = -3
"""In place of a source: a draw or a redeal."""
_SOURCES = (*range(PILE_COUNT), WASTE)
_POSITIONS_BETWEEN_STOP_CHECKS = 128

Node: TypeAlias = "tuple[list[Stack], Stock, tuple[int, ...], Node | None, int, int, int]"
"""The piles with the waste last, where WASTE indexes it; the stock; the foundations' heights;
then the node before, and the source, target and size of the move from there."""

Entry: TypeAlias = tuple[float, int, int, Node, int, int, int, Stack, "Stack | Stock | None"]
"""A move that waits in a queue: the cost, a tie-breaker and the key of where it leads; the node
it starts from; its source, target and size; and what the source and the target become. Most are
never taken, so their positions are not built. Plain tuples, because this is the hot path."""

Queues: TypeAlias = dict[int, list[Entry]]


class Explored(NamedTuple):
    best: Node | None
    outcome: Literal["won", "exhausted", "cut_short"]
    positions: int


class Search:
    """A best-first search. It caches the piles that it builds, so reusing it is faster."""

    def __init__(self, variant: Variant, weights: Weights) -> None:
        tags = Random(0)
        self._variant = variant
        self._tableau = Tableau(variant, weights, tags)
        self._talon = Talon(variant, weights, tags)
        self._newest_first = count(0, -1)
        self._move_cost = max(weights.move, 0.0)
        self._sideways_cost = max(weights.sideways, 0.0)
        gaps = (weights.first_gap, weights.second_gap, weights.third_gap)
        self._gap_values = (0.0, *gaps, *[weights.third_gap / 2] * PILE_COUNT)
        self._starts_pile = sum(BIT[card] for card in variant.starts_pile)
        self.last_stage = len(variant.draws) * DECK_SIZE

    def begin(self, position: Position) -> Queues:
        stock = self._talon.stock(position.pass_number - 1, position.stock)
        waste = self._talon.waste(position.waste, stock)
        stacks = [*map(self._tableau.stack, position.tableau), waste]
        key = stock.tag + sum(stack.tag for stack in stacks)
        before: Node = (stacks, stock, position.foundations, None, STOCK_MOVE, STOCK_MOVE, 0)
        return {stock.stage: [(0.0, 1, key, before, STOCK_MOVE, STOCK_MOVE, 0, waste, stock)]}

    def explore(
        self, queue: list[Entry], width: int, later: Queues | None, stop: Callable[[], bool]
    ) -> Explored:
        """Take the `width` best new positions from `queue`, to which each adds its own moves.

        Draws and redeals go to the queues in `later`; without it, none is made.
        """
        variant = self._variant
        seen: set[int] = set()
        best, best_cost = None, inf
        forced: Entry | None = None
        while forced or queue:
            entry, forced = forced or heappop(queue), None
            cost, _, key, parent, source, target, size, left, landed = entry
            if key in seen:
                continue
            seen.add(key)

            stacks, stock, heights = parent[0][:], parent[1], parent[2]
            if type(landed) is Stock:
                stacks[WASTE], stock = left, landed
            elif type(landed) is Stack:
                stacks[source], stacks[target] = left, landed
            else:
                heights = foundations_at(variant, heights).heights_after[stacks[source].card]
                stacks[source] = left
            node: Node = (stacks, stock, heights, parent, source, target, size)
            wanted, safe, _, complete = foundations_at(variant, heights)
            if complete:
                return Explored(node, "won", len(seen))
            if cost < best_cost - 1e-6:
                best, best_cost = node, cost

            for source in _SOURCES:
                if stacks[source].bit & safe and (source != WASTE or stock.may_thin):
                    entry = self._placement(node, cost, key, source)
                    # Placing a safe card always counts as an improvement, whatever the weights say.
                    forced = (min(entry[0], cost - 0.01), *entry[1:])
                    break
            else:
                if later is not None:
                    self._queue_stock_move(later, node, cost, key)
                width -= 1
                if not width or (not width % _POSITIONS_BETWEEN_STOP_CHECKS and stop()):
                    return Explored(best, "cut_short", len(seen))
                self._queue_moves(queue, seen, node, cost, key, wanted)
        return Explored(best, "exhausted", len(seen))

    def _placement(self, node: Node, cost: float, key: int, source: int) -> Entry:
        stack = node[0][source]
        left = stack.below
        cost += left.cost - stack.cost
        if left is self._tableau.gap:
            cost -= self._gap_values[node[0].count(left) + 1]
        key += left.tag - stack.tag
        return (cost, next(self._newest_first), key, node, source, FOUNDATION, 1, left, None)

    def _queue_moves(
        self, queue: list[Entry], seen: set[int], node: Node, cost: float, key: int, wanted: int
    ) -> None:
        """Queue every move of cards. One long function, because half of all time is spent here."""
        stacks = node[0]
        gap, put, moves_runs = self._tableau.gap, self._tableau.put, self._variant.moves_runs
        gaps = stacks.count(gap)
        fills_gap = self._starts_pile if gaps else 0
        # Where cards move singly, each empty pile doubles the run that can be shifted by way of it.
        longest = KING if moves_runs else 1 << gaps if self._variant.empty_pile == "any" else 1
        longest_to_gap = longest if moves_runs else longest // 2 or 1
        takes = [stack.takes for stack in stacks]
        buildable = sum(set(takes))
        landable = buildable | fills_gap
        useful = wanted | landable

        for source in _SOURCES:
            stack = stacks[source]
            if not stack.movable & useful:
                continue
            if stack.bit & wanted:
                heappush(queue, self._placement(node, cost, key, source))
            for kin, run, left in stack.lifts:
                if not kin & landable or (size := len(run)) > longest:
                    continue
                lifted = cost + left.cost - stack.cost + (self._move_cost if source >= 0 else 0)
                targets = []
                if left is gap:
                    lifted -= self._gap_values[gaps + 1]
                elif kin & fills_gap and size <= longest_to_gap:
                    targets.append((stacks.index(gap), self._gap_values[gaps]))
                sideways = size < len(stack.lifts)
                if kin & buildable and not (sideways and moves_runs and not left.bit & wanted):
                    target = -1
                    for _ in range(takes.count(kin)):
                        target = takes.index(kin, target + 1)
                        targets.append((target, self._sideways_cost if sideways else 0))
                for target, charge in targets:
                    pile = stacks[target]
                    landed = put(pile, run)
                    new_key = key + (left.tag - stack.tag + landed.tag - pile.tag)
                    if new_key not in seen:
                        after = lifted + charge + landed.cost - pile.cost
                        order = next(self._newest_first)
                        entry = (after, order, new_key, node, source, target, size, left, landed)
                        heappush(queue, entry)

    def _queue_stock_move(self, later: Queues, node: Node, cost: float, key: int) -> None:
        waste, stock = node[0][WASTE], node[1]
        turned = self._talon.draw_or_redeal(waste, stock)
        if turned is None:
            return
        new_waste, new_stock = turned
        cost += new_waste.cost + new_stock.cost - waste.cost - stock.cost
        key += new_waste.tag + new_stock.tag - waste.tag - stock.tag
        entry = (
            cost,
            next(self._newest_first),
            key,
            node,
            STOCK_MOVE,
            STOCK_MOVE,
            1,
            new_waste,
            new_stock,
        )
        heappush(later.setdefault(new_stock.stage, []), entry)
