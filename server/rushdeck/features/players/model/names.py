"""Players' names: any script, nothing hidden, and unique however they are spelled."""

import re
import unicodedata
from typing import get_args

from rushdeck.protocol import ErrorCode, Refusal, Strength

MIN_LENGTH, MAX_LENGTH = 2, 24
DELETED_NAME = "Deleted player"
BANNED_NAME = "Banned player"

# Persian, the Indic scripts and emoji need joiners and variation selectors to be spelled right.
_SHAPING = "\u200c\u200d\ufe00-\ufe0f\u180b-\u180f\U000e0100-\U000e01ef"
_SHAPING_CHARACTER = re.compile(f"[{_SHAPING}]")
_SHAPING_IN_PLACE = re.compile(
    f"(?<=[^\x00-\u024f{_SHAPING}])(?:\ufe0f?[\u200c\u200d](?=[^\x00-\u024f{_SHAPING}])"
    f"|(?![\u200c\u200d])[{_SHAPING}])"
)
# Letters, marks and symbols by category, which draw nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc\U0001d159")


def clean_name(typed: str) -> str:
    """The name as it will be shown, or a refusal that says what is wrong with it."""
    spaced = "".join(" " if unicodedata.category(c) == "Zs" else c for c in typed.strip())
    name = unicodedata.normalize("NFC", re.sub(" +", " ", spaced))
    visible = _SHAPING_IN_PLACE.sub("", name)
    for character in visible:
        if not character.isprintable() or character in _BLANKS or _is_shaping(character):
            raise _bad(f"A name cannot hold the invisible character U+{ord(character):04X}.")
    if len(visible) < MIN_LENGTH or len(name) > MAX_LENGTH:
        raise _bad(f"A name has {MIN_LENGTH} to {MAX_LENGTH} characters.")
    if unicodedata.category(name[0]).startswith("M"):
        raise _bad("A name cannot begin with an accent that has no letter.")
    if name_key(name) == name_key(DELETED_NAME):
        raise _bad("That name is kept for accounts that were deleted.")
    if name_key(name) in (name_key(bot_name(strength)) for strength in get_args(Strength)):
        raise _bad("That name is kept for one of the server's bots.")
    return name


def bot_name(strength: str | None) -> str:
    return f"{strength} bot".capitalize()


def name_key(name: str) -> str:
    """Two names are the same if their keys are."""
    folded = unicodedata.normalize("NFKC", _SHAPING_CHARACTER.sub("", name)).casefold()
    return unicodedata.normalize("NFKC", folded)


def _is_shaping(character: str) -> bool:
    return _SHAPING_CHARACTER.match(character) is not None


def _bad(message: str) -> Refusal:
    return Refusal(ErrorCode.BAD_NAME, message)
