"""The games on offer."""

from rushdeck.protocol import ErrorCode, Refusal, VariantList, VariantRules
from rushdeck.rules import DECK_SIZE, VARIANTS, UnknownVariant, find_variant
from rushdeck.rules.cards import ONE_DECK


def variant_id(typed: str) -> str:
    """The id of a variant, from its id or name as typed."""
    try:
        return find_variant(typed).id
    except UnknownVariant as error:
        raise Refusal(ErrorCode.UNKNOWN_VARIANT, str(error)) from None


def list_variants() -> VariantList:
    return VariantList(
        [
            VariantRules(
                id=variant.id,
                name=variant.name,
                decks=DECK_SIZE // len(ONE_DECK),
                pile_sizes=list(variant.pile_sizes),
                face_up=variant.face_up,
                building=variant.building,
                moves_runs=variant.moves_runs,
                empty_pile=variant.empty_pile,
                draws=list(variant.draws),
            )
            for variant in VARIANTS.values()
        ]
    )
