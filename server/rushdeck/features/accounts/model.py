"""What makes a password, a device's label, a service's name and an external id."""

import re
import unicodedata
from random import Random

from rushdeck.features.players.model.secrets import SERVICE_KEY_PREFIX, new_code
from rushdeck.infra.common.text import is_printable
from rushdeck.protocol import ErrorCode, Refusal

MIN_LENGTH, MAX_LENGTH = 8, 256
MAX_LABEL_LENGTH = 64
MAX_EXTERNAL_ID_LENGTH = 255


def check_new_password(typed: str) -> None:
    if not MIN_LENGTH <= len(typed) <= MAX_LENGTH:
        message = f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters, not {len(typed)}."
        raise Refusal(ErrorCode.BAD_PASSWORD, message)


def password_bytes(typed: str) -> bytes:
    """Normalised, since keyboards compose accents in different ways."""
    return unicodedata.normalize("NFKC", typed).encode()


def new_password(random: Random) -> str:
    return new_code(random)


def clean_label(typed: str | None) -> str | None:
    label = " ".join((typed or "").split())
    if len(label) > MAX_LABEL_LENGTH or not is_printable(label):
        message = f"label: A label has at most {MAX_LABEL_LENGTH} characters, all of them visible."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return label or None


def clean_service_name(typed: str) -> str:
    name = " ".join(typed.split()).lower()
    if name.startswith(SERVICE_KEY_PREFIX):  # A name is printed and logged.
        raise Refusal(ErrorCode.BAD_REQUEST, "That is a service key. Give the service's name.")
    if not re.fullmatch(r"\w[\w. -]{0,63}", name):
        message = "A service's name has 1 to 64 letters, digits, spaces, dots and dashes."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return name


def check_external_id(given: str) -> None:
    """It is compared exactly: two ids that a site tells apart must never be one player."""
    if not (given.strip() and len(given) <= MAX_EXTERNAL_ID_LENGTH and is_printable(given)):
        message = f"external_id: Expected 1 to {MAX_EXTERNAL_ID_LENGTH} printable characters."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
