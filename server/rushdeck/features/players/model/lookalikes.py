"""Names that look alike, by Unicode's confusables data, and the words that a name may not hold."""

import re
import unicodedata

from confusable_homoglyphs.confusables import confusables_data

from rushdeck.features.players.model.names import BANNED_NAME, DELETED_NAME, name_key
from rushdeck.protocol import ErrorCode, Refusal

STAFF_WORDS = ("admin", "admins", "administrator", "moderator", "moderators", "staff", "sysop")
STAFF_NAMES = ("mod", "mods", "official", "operator", "rushdeck", "server", "support", "system")
"""Ordinary words beside another, so they are refused only alone or after the product's name."""

_DIRECTION_MARK = "\u200e"
_SEPARATORS = re.compile(r"[\W_]+")
_DIGITS_OR_CAPITAL = re.compile(r"\d+|(?<=[a-z])(?=[A-Z])")


def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a character with one look-alike maps to that."""
    table = {}
    for marked, (first, *others) in confusables_data.items():
        character, prototype = marked.strip(_DIRECTION_MARK), first["c"].strip(_DIRECTION_MARK)
        is_mutual = len(prototype) == 1 and len(confusables_data[first["c"]]) == 1
        if len(character) == 1 and not others and not (is_mutual and character < prototype):
            table[ord(character)] = prototype
    return table


_PROTOTYPES = _prototypes()


def skeleton(name: str) -> str:
    """Two names look alike if their skeletons are equal. This is UTS #39's, ignoring case.

    A capital I passes for a small L, so with case ignored an i has to as well.
    """
    folded = name_key(unicodedata.normalize("NFKD", name).translate(_PROTOTYPES))
    return unicodedata.normalize("NFD", folded).translate(_PROTOTYPES).casefold().replace("i", "l")


def spaced_words(name: str) -> list[str]:
    """The skeletons of a name's words, with a space on each side, in each way that it splits."""
    words = words_of(name)
    return [
        f" {' '.join(each)} "
        for each in (words, ["".join(words)], words_of(_DIGITS_OR_CAPITAL.sub(" ", name)))
    ]


def require_not_reserved(name: str) -> None:
    splits = spaced_words(name)
    whole_names = {skeleton(lead + staff) for staff in STAFF_NAMES for lead in ("", "rushdeck")}
    if any(f" {skeleton(word)} " in split for word in STAFF_WORDS for split in splits) or any(
        split.replace(" ", "") in whole_names for split in splits
    ):
        raise Refusal(ErrorCode.BAD_NAME, "That name could be taken for the server's staff.")
    if skeleton(name) in (skeleton(BANNED_NAME), skeleton(DELETED_NAME)):
        raise Refusal(ErrorCode.BAD_NAME, "That name is kept for accounts that have gone.")


def words_of(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(skeleton(text)) if word]
