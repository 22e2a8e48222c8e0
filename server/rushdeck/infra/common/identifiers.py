"""Ids, seeds and tokens. The source of randomness is an argument: the system's, outside tests."""

import re
from hashlib import sha256
from random import Random

import regex

_ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"
_ID = re.compile(r"[a-z2-7]{20}")
_PASTED_ID = regex.compile(r"[^\p{L}\p{N}]*+([A-Za-z2-7]{20})[^\p{L}\p{N}]*+")
_TRAILING_MARKS = regex.compile(r"(?r)[^\p{L}\p{N}]*+")
"""Matched from the end."""


def new_id(random: Random) -> str:
    """100 random bits: an unlisted race's id is its invitation."""
    return _id_from(random.randbytes(20))


def new_id_once(random: Random, player_id: str, idempotency_key: str | None) -> str:
    """With a key, a repeated request gets the same id, and so finds what the first one made."""
    if idempotency_key is None:
        return new_id(random)
    return _id_from(sha256(f"{player_id}:{idempotency_key}".encode()).digest()[:20])


def _id_from(data: bytes) -> str:
    return "".join(_ALPHABET[byte % 32] for byte in data)


def is_id(text: str) -> bool:
    """Checked before a query, since PostgreSQL fails on text that SQLite just would not find."""
    return _ID.fullmatch(text) is not None


def tidy_id(pasted: str) -> str:
    """An id without the capitals and punctuation that a chat gave it. Other text is unchanged."""
    match = _PASTED_ID.fullmatch(pasted)
    return match[1].lower() if match else pasted


def without_trailing_marks(pasted: str) -> str:
    """Without whatever follows the last letter or digit, such as the full stop after a link."""
    return _TRAILING_MARKS.sub("", pasted, count=1)


def new_seed(random: Random) -> str:
    """128 bits, because the cards on show are enough to recognise a guessed seed."""
    return random.randbytes(16).hex()


def new_token(random: Random, prefix: str = "rd_") -> str:
    return prefix + random.randbytes(24).hex()


def token_hash(token: str) -> str:
    """A fast hash is enough for 100 random bits or more."""
    return sha256(token.encode(errors="replace")).hexdigest()
