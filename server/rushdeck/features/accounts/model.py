"""What makes a password, and a device's label."""

import unicodedata
from random import Random

from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.common.text import is_printable
from rushdeck.protocol import ErrorCode, Refusal

MIN_LENGTH, MAX_LENGTH = 8, 256
MAX_LABEL_LENGTH = 64


def check_new_password(typed: str) -> None:
    if not MIN_LENGTH <= len(typed) <= MAX_LENGTH:
        message = f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters, not {len(typed)}."
        raise Refusal(ErrorCode.BAD_PASSWORD, message)


def password_bytes(typed: str) -> bytes:
    """Normalised, since keyboards compose accents in different ways."""
    return unicodedata.normalize("NFKC", typed).encode()


def new_password(random: Random) -> str:
    """100 random bits, in groups that can be read out."""
    letters = new_id(random)
    return "-".join(letters[start : start + 5] for start in range(0, len(letters), 5))


def clean_label(typed: str | None) -> str | None:
    label = " ".join((typed or "").split())
    if len(label) > MAX_LABEL_LENGTH or not is_printable(label):
        message = f"label: A label has at most {MAX_LABEL_LENGTH} characters, all of them visible."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return label or None
