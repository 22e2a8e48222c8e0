"""Names that look alike, by Unicode's confusables data."""

import unicodedata2
from confusable_homoglyphs.confusables import confusables_data

from rushdeck.features.players.model.names import name_key

_DIRECTION_MARK = "\u200e"
_CAPITAL_L = "\0"
"""Stands in for it through case folding, since only a small L passes for an I or a 1."""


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


def look_alike(one: str, other: str) -> bool:
    """Whether they do as written, or with both in one case. `Lisa` and `Ilsa` never do."""
    return any(_look(case(one)) == _look(case(other)) for case in (str, str.lower, str.upper))


def skeleton(name: str) -> str:
    """The key by which to find names that may `look_alike`. An i and an l are one letter in it."""
    return _look(name).replace(_CAPITAL_L, "l").replace("i", "l")


def small_letters(text: str) -> str:
    """The text in lower case, with each character replaced by the usual one of its look."""
    return _look(text.lower()).replace(_CAPITAL_L, "l")


def readings(text: str) -> set[str]:
    """The `small_letters` that the text may be taken for. `1` is an i in one and an l in others."""
    looks = _look(text), _look(text.upper()).replace("l", "i")
    return {small_letters(text), *(look.replace(_CAPITAL_L, "l") for look in looks)}


def _look(text: str) -> str:
    """The skeleton of UTS #39, ignoring case."""
    mapped = unicodedata2.normalize("NFKD", text).translate(_PROTOTYPES)
    folded = name_key(mapped.replace("L", _CAPITAL_L))
    return unicodedata2.normalize("NFD", folded).translate(_PROTOTYPES).casefold()
