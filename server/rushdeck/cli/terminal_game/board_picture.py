"""A board, drawn in text."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from rushdeck.protocol import Board
from rushdeck.rules import Card, Variant
from rushdeck.rules.cards import RANKS, SUITS, is_red

COLUMN_WIDTH = 5
WASTE_SHOWN = 12

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def board_picture(board: Board, variant: Variant, *, ascii_only: bool = False) -> Text:
    def face(card: Card) -> Text:
        suit = card[1] if ascii_only else _SYMBOLS[card[1]]
        return Text(card[0] + suit, style="bold red" if is_red(card) else "bold")

    tops = [
        face(RANKS[height - 1] + SUITS[slot // 2]) if height else Text("--", style="dim")
        for slot, height in enumerate(board.foundations)
    ]
    beneath = len(board.waste) - WASTE_SHOWN
    waste = [Text(f"[{beneath}]", style="dim")] if beneath > 0 else []
    waste += map(face, board.waste[-WASTE_SHOWN:])
    passes = f"pass {board.pass_number} of {len(variant.draws)}"
    # Face-down cards are one count, so that the longest pile fits a small terminal.
    piles = [
        [Text(f"[{pile.down}]", style="dim")] * bool(pile.down) + [face(c) for c in pile.up]
        for pile in board.tableau
    ]
    lines = [
        _labelled("f  Foundations", tops),
        _labelled("w  Waste", waste or [Text("--", style="dim")]),
        _labelled("d  Stock", [Text(f"{board.stock} cards, {passes}")]),
        Text(),
        _row([Text(f"t{number}", style="cyan") for number in range(len(piles))]),
        *(_row(cells) for cells in zip_longest(*piles, fillvalue=Text())),
    ]
    return Text("\n").join(lines)


def _labelled(label: str, cells: Sequence[Text]) -> Text:
    return Text.assemble((f"{label:<16}", "cyan"), Text(" ").join(cells))


def _row(cells: Sequence[Text]) -> Text:
    row = Text().join(Text.assemble(cell, " " * (COLUMN_WIDTH - len(cell))) for cell in cells)
    row.rstrip()
    return row
