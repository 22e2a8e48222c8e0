"""The words that a reader may see in a name."""

import re
from itertools import groupby

import unicodedata2

from rushdeck.features.players.model.lookalikes import readings

# Accents, and the optional vowels of Hebrew and Arabic. Those of Thai or Hindi make another word.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
_LAST_DIGITS = re.compile(r"\d+$")

Words = tuple[str, ...]


def ways_to_read(name: str) -> set[Words]:
    """The name's words in `small_letters`, for each way that it can be split and read."""
    texts = {name, _parted(name), _LAST_DIGITS.sub("", name)}
    texts |= {_ACCENTS.sub("", unicodedata2.normalize("NFD", text)) for text in texts}
    found = {words_of(reading) for text in texts for reading in readings(text)}
    return found | {_spelled_out(words) for words in found}


def words_of(text: str) -> Words:
    """A symbol, such as an emoji, is a word by itself."""
    return tuple("".join(map(_spaced, text)).split())


def _spaced(character: str) -> str:
    category = unicodedata2.category(character)
    if category == "So":
        return f" {character} "
    return character if category[0] in "LMN" else " "


def _parted(name: str) -> str:
    """With spaces for digits and symbols, and before each capital that begins a word."""
    parted = ""
    for before, character, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        if character.isupper() and (before.islower() or (before.isupper() and after.islower())):
            parted += " "
        parted += character if unicodedata2.category(character)[0] in "LM" else " "
    return parted


def _spelled_out(words: Words) -> Words:
    """With each run of single letters made one word. The usual look of an m is rn."""
    runs = groupby(words, key=lambda word: len(word) == 1 or word == "rn")
    return tuple(word for is_letter, run in runs for word in (["".join(run)] if is_letter else run))
