"""Short texts that people type for others to read, such as titles.

Unicode's data comes from `regex` and `unicodedata2`. Python's own is as old as the interpreter, so
it takes a recent emoji for an unprintable character.
"""

import regex
import unicodedata2

from rushdeck.protocol import ErrorCode, Refusal

MAX_TITLE_LENGTH = 60

SHAPING = r"\p{Join_Control}\p{Variation_Selector}\N{MONGOLIAN VOWEL SEPARATOR}"
"""The inside of a character class: those that draw nothing, but change how their neighbours do."""

_SHAPING_IN_PLACE = regex.compile(
    rf"""
    (?<=(?&shaped)) \N{{VARIATION SELECTOR-16}}? \p{{Join_Control}} (?=(?&shaped))
    # A word may end in a joined form, as Malayalam's do.
    | (?<=[\p{{ccc=Virama}}\p{{Joining_Type=Dual_Joining}}]) \p{{Join_Control}}
    | (?<=(?&shaped)) (?!\p{{Join_Control}}) [{SHAPING}]
    | (?<=\p{{Emoji}}) \N{{VARIATION SELECTOR-16}} (?=\N{{COMBINING ENCLOSING KEYCAP}})
    # The tags that spell a region's flag, such as Scotland's.
    | (?<=\N{{WAVING BLACK FLAG}}) (?:(?=\p{{Block=Tags}})\p{{Cf}}){{3,7}} \N{{CANCEL TAG}}
    (?(DEFINE)(?<shaped>[^\p{{ASCII}}{SHAPING}]))
    """,
    regex.VERBOSE,
)
_UNPRINTABLE = regex.compile(r"(?! )[\p{Other}\p{Separator}]")


def without_shaping(text: str) -> str:
    """Without the joiners and selectors that Persian, the Indic scripts and emoji need.

    One that is out of place stays.
    """
    return _SHAPING_IN_PLACE.sub("", text)


def is_printable(text: str) -> bool:
    return not _UNPRINTABLE.search(without_shaping(text))


def one_line(field: str, typed: str, most: int = MAX_TITLE_LENGTH) -> str:
    """The text with its spaces tidied, or a refusal that names the `field`. It may be empty."""
    text = unicodedata2.normalize("NFC", " ".join(typed.split()))
    if len(text) > most or not is_printable(text):
        message = f"{field}: A {field} has at most {most} characters, all of them visible."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return text


def required_line(field: str, typed: str, most: int = MAX_TITLE_LENGTH) -> str:
    if text := one_line(field, typed, most):
        return text
    raise Refusal(ErrorCode.BAD_REQUEST, f"{field}: The {field} cannot be empty.")
