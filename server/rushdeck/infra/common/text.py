"""Short texts that people type for others to read, such as titles."""

import re
import unicodedata

from rushdeck.protocol import ErrorCode, Refusal

MAX_TITLE_LENGTH = 60

_JOINER = re.compile("(?<=[^\x00-\x7f])[\u200c\u200d](?=[^\x00-\x7f])")
"""Persian, the Indic scripts and emoji need these to be spelled right."""


def one_line(field: str, typed: str, most: int = MAX_TITLE_LENGTH) -> str:
    """The text with its spaces tidied, or a refusal that names the `field`. It may be empty."""
    text = unicodedata.normalize("NFC", " ".join(typed.split()))
    if len(text) > most or not _JOINER.sub("", text).isprintable():
        message = f"{field}: A {field} has at most {most} characters, all of them visible."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return text


def required_line(field: str, typed: str, most: int = MAX_TITLE_LENGTH) -> str:
    if text := one_line(field, typed, most):
        return text
    raise Refusal(ErrorCode.BAD_REQUEST, f"{field}: The {field} cannot be empty.")
