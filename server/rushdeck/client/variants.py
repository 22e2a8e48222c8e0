"""The server's games, which may be newer than this client."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from rushdeck.client.errors import ApiError, UnsupportedVariant
from rushdeck.client.transport import Transport
from rushdeck.protocol import ErrorCode, VariantList, VariantRules
from rushdeck.rules import DECK_SIZE, Variant
from rushdeck.rules.cards import ONE_DECK
from rushdeck.rules.variants import PILE_COUNT, normal_id


class _UncheckedList(msgspec.Struct):
    """One game with a new kind of rule must not make the others unreadable."""

    variants: list[dict[str, Any]]


class VariantRoutes(Transport):
    async def variants(self) -> list[VariantRules]:
        return (await self._get(VariantList, "variants")).variants

    async def rules(self, variant: str) -> Variant:
        """One of the server's games, for `rushdeck.rules` and `rushdeck.bots`.

        Raises `UnsupportedVariant` if this version cannot play by its rules.
        """
        wanted = normal_id(variant)
        if wanted not in self._known_rules:
            listed = (await self._get(_UncheckedList, "variants")).variants
            offered = {str(rules.get("id")): rules for rules in listed}
            if wanted not in offered:
                message = f"There is no game {variant[:40]!r}. Choose {' or '.join(offered)}."
                raise ApiError(ErrorCode.UNKNOWN_VARIANT, message)
            self._known_rules[wanted] = _to_variant(offered[wanted])
        return self._known_rules[wanted]

    @cached_property
    def _known_rules(self) -> dict[str, Variant]:
        return {}


def _to_variant(listed: Mapping[str, Any]) -> Variant:
    message = f"This version of Rushdeck cannot play {listed['id']}. Upgrade it."
    try:
        rules = msgspec.convert(listed, VariantRules)
    except msgspec.ValidationError as error:
        raise UnsupportedVariant(message) from error
    if not _fits_the_table(rules):
        raise UnsupportedVariant(message)
    return Variant(
        id=rules.id,
        name=rules.name,
        pile_sizes=tuple(rules.pile_sizes),
        face_up=rules.face_up,
        building=rules.building,
        moves_runs=rules.moves_runs,
        empty_pile=rules.empty_pile,
        draws=tuple(rules.draws),
    )


def _fits_the_table(rules: VariantRules) -> bool:
    """Moves and positions assume two decks, ten piles and a stock."""
    return (
        rules.decks * len(ONE_DECK) == DECK_SIZE
        and len(rules.pile_sizes) == PILE_COUNT
        and sum(rules.pile_sizes) <= DECK_SIZE
        and min(rules.pile_sizes) > 0
        and min(rules.draws, default=0) > 0
    )
