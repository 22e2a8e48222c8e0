"""Players' names: any script, nothing hidden, and unique however they are spelled."""

from typing import get_args

import regex
import unicodedata2

from rushdeck.infra.common.text import SHAPING, without_shaping
from rushdeck.protocol import ErrorCode, Refusal, Strength

MIN_LENGTH, MAX_LENGTH = 2, 24
DELETED_NAME = "Deleted player"
BANNED_NAME = "Banned player"

_SPACES = regex.compile(r"\p{Space_Separator}+")
_SHAPING = regex.compile(f"[{SHAPING}]")
_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_INVISIBLE = regex.compile(
    r"(?! )[\p{Other}\p{Separator}\p{Default_Ignorable_Code_Point}"
    # Symbols that draw nothing, which no property marks.
    r"\N{BRAILLE PATTERN BLANK}\N{OBJECT REPLACEMENT CHARACTER}\N{MUSICAL SYMBOL NULL NOTEHEAD}]"
)
_APOSTROPHE = regex.compile(
    r"[\p{Quotation_Mark}\N{MODIFIER LETTER APOSTROPHE}\N{MODIFIER LETTER TURNED COMMA}"
    r"\N{GRAVE ACCENT}\N{ACUTE ACCENT}\N{PRIME}]"
)
_DASHES = regex.compile(r"\p{Dash}+")
_TURKISH_I = regex.compile(r"[i\N{LATIN SMALL LETTER DOTLESS I}]\N{COMBINING DOT ABOVE}?")


def tidy_name(typed: str) -> str:
    """With plain, single spaces and composed accents."""
    return unicodedata2.normalize("NFC", _SPACES.sub(" ", typed.strip()))


def clean_name(typed: str) -> str:
    """The name as it will be shown, or a refusal that says what is wrong with it."""
    name = tidy_name(typed)
    visible = without_shaping(name)
    if invisible := _INVISIBLE.search(visible):
        raise _bad(f"A name cannot hold the invisible character U+{ord(invisible[0]):04X}.")
    if len(visible) < MIN_LENGTH or len(name) > MAX_LENGTH:
        raise _bad(f"A name has {MIN_LENGTH} to {MAX_LENGTH} characters.")
    if unicodedata2.category(name[0]).startswith("M"):
        raise _bad("A name cannot begin with an accent that has no letter.")
    if name_key(name) == name_key(DELETED_NAME):
        raise _bad("That name is kept for accounts that were deleted.")
    if name_key(name) in (name_key(bot_name(strength)) for strength in get_args(Strength)):
        raise _bad("That name is kept for one of the server's bots.")
    return name


def bot_name(strength: str | None) -> str:
    return f"{strength} bot".capitalize()


def name_key(name: str) -> str:
    """The unique key. It must not change, since older releases look players up by it."""
    folded = unicodedata2.normalize("NFKC", _SHAPING.sub("", name)).casefold()
    return unicodedata2.normalize("NFKC", folded)


def fold_name(name: str) -> str:
    """Two names are the same if these are. It is the key, less what keyboards differ in."""
    key = name_key(_APOSTROPHE.sub("'", _IGNORABLE.sub("", tidy_name(name))))
    return _TURKISH_I.sub("i", _DASHES.sub("-", _APOSTROPHE.sub("'", key)))


def _bad(message: str) -> Refusal:
    return Refusal(ErrorCode.BAD_NAME, message)
