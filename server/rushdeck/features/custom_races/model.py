"""A race's title."""

import re
import unicodedata

from rushdeck.protocol import ErrorCode, Refusal

MAX_TITLE_LENGTH = 60

_JOINER = re.compile("(?<=[^\x00-\x7f])[\u200c\u200d](?=[^\x00-\x7f])")
"""Persian, the Indic scripts and emoji need these to be spelled right."""


def clean_title(typed: str | None) -> str | None:
    title = unicodedata.normalize("NFC", " ".join((typed or "").split()))
    if len(title) > MAX_TITLE_LENGTH or not _JOINER.sub("", title).isprintable():
        message = f"title: A title has at most {MAX_TITLE_LENGTH} characters, all of them visible."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return title or None
