"""Applying a move to a position. An illegal move's error never names a hidden card."""

from rushdeck.rules.cards import KING, RANK_OF, RANKS, Card, card_name, is_red, rank_name
from rushdeck.rules.legal import movable_count
from rushdeck.rules.moves import FOUNDATION, WASTE, Move, MoveKind
from rushdeck.rules.position import Pile, Position, Undo
from rushdeck.rules.variants import Variant


class IllegalMove(ValueError):
    """The move is well formed, but the rules do not allow it here."""


def play(position: Position, move: Move) -> Position:
    kind = move.kind
    if kind is MoveKind.TRANSFER:
        return _transfer(position, move)
    if kind is MoveKind.DRAW:
        return _draw(position)
    return _redeal(position) if kind is MoveKind.REDEAL else _undo(position)


def _draw(position: Position) -> Position:
    variant, tableau, foundations, waste, stock, pass_number, _ = position
    if not stock:
        advice = " Redeal to turn the waste over." if position.can_redeal else ""
        raise IllegalMove(f"The stock is empty.{advice}")
    count = variant.draws[pass_number - 1]
    return Position(
        variant, tableau, foundations, waste + stock[:count], stock[count:], pass_number
    )


def _redeal(position: Position) -> Position:
    if position.pass_number == len(position.variant.draws):
        raise IllegalMove("There is no pass through the stock left.")
    if position.stock:
        raise IllegalMove("You can redeal only when the stock is empty.")
    if not position.waste:
        raise IllegalMove("The waste is empty, so there is nothing to redeal.")
    return position._replace(
        waste=(), stock=position.waste, pass_number=position.pass_number + 1, undo=None
    )


def _undo(position: Position) -> Position:
    if position.undo is None:
        raise IllegalMove(
            "There is nothing to undo. A draw, a redeal or a move that turned a card up stays."
        )
    return position.undo.position


def _transfer(position: Position, move: Move) -> Position:
    variant, tableau, foundations, waste, stock, pass_number, _ = position
    _, _, source, target, size = move
    piles = list(tableau)
    undo: Undo | None = Undo(position)

    if source == WASTE:
        if not waste:
            raise IllegalMove("The waste is empty.")
        cards, waste = waste[-1:], waste[:-1]
    else:
        down, up = tableau[source]
        _check_lift(variant, up, move)
        cards, up = up[-size:], up[:-size]
        if down and not up:
            down, up, undo = down[:-1], down[-1:], None
        piles[source] = Pile(down, up)

    if target == FOUNDATION:
        slot = position.foundation_for(cards[0])
        if slot is None:
            raise IllegalMove(f"No foundation is ready for the {card_name(cards[0])}.")
        foundations = (*foundations[:slot], foundations[slot] + 1, *foundations[slot + 1 :])
    else:
        down, up = tableau[target]
        _check_landing(variant, cards[0], up)
        piles[target] = Pile(down, up + cards)
    return Position(variant, tuple(piles), foundations, waste, stock, pass_number, undo)


def _check_lift(variant: Variant, up: tuple[Card, ...], move: Move) -> None:
    if move.source == move.target:
        raise IllegalMove("A card must move to a different pile.")
    if not up:
        raise IllegalMove("That pile is empty.")
    if move.size == 1:
        return
    if not variant.moves_runs:
        raise IllegalMove(f"Only one card moves at a time in {variant.name}.")
    if move.size > len(up):
        raise IllegalMove(f"That pile has only {len(up)} face up.")
    if move.size > movable_count(variant, up):
        raise IllegalMove("Those cards are not a run, so they cannot move together.")


def _check_landing(variant: Variant, card: Card, up: tuple[Card, ...]) -> None:
    if not up:
        if card not in variant.starts_pile:
            raise IllegalMove("Only a king can go on an empty pile.")
    elif up[-1] not in variant.goes_on[card]:
        raise IllegalMove(
            f"The {card_name(card)} cannot go on the {card_name(up[-1])}. "
            f"It needs {_describe_base_for(variant, card)}."
        )


def _describe_base_for(variant: Variant, card: Card) -> str:
    if RANK_OF[card] == KING:
        return "an empty pile"
    next_up = RANKS[RANK_OF[card]] + card[1]
    if variant.building == "same_suit":
        return f"the {card_name(next_up)}"
    return f"a {'black' if is_red(card) else 'red'} {rank_name(next_up)}"
