"""Tokens, codes and service keys: how they are made, and what is stored in their place."""

import re
import unicodedata
from random import Random
from typing import Literal, TypeAlias

from rushdeck.infra.common.identifiers import new_id, new_token, token_hash

SERVICE_KEY_PREFIX = "rd_service_"
READ_TOKEN_PREFIX = "rd_read_"
READ_HASH_PREFIX = "read:"
"""A release without scopes looks for a bare digest, so it never takes this for a full token."""
RETRY_HASH_PREFIX = "retry:"

TokenOrigin: TypeAlias = Literal["service", "via_service", "recovery"]
"""What bought a token: a service key, a token that goes back to one, or a recovery code.

A token loses its origin when it sets the password.
"""
SERVICE_ORIGINS = ("service", "via_service")

_MISREAD_DIGITS = str.maketrans("018", "olb")


def inherited_origin(parent: TokenOrigin | None) -> TokenOrigin | None:
    """The origin of a token that another makes, directly or through a sign-in code."""
    return "via_service" if parent in SERVICE_ORIGINS else None


def new_read_token(random: Random) -> str:
    return new_token(random, READ_TOKEN_PREFIX)


def new_service_key(random: Random) -> str:
    return new_token(random, SERVICE_KEY_PREFIX)


def stored_hash(token: str) -> str:
    return (READ_HASH_PREFIX if token.startswith(READ_TOKEN_PREFIX) else "") + token_hash(token)


def new_code(random: Random) -> str:
    """100 random bits, in groups that can be read out."""
    letters = new_id(random)
    return "-".join(letters[start : start + 5] for start in range(0, len(letters), 5))


def code_hash(typed: str) -> str:
    """Forgives letter case, punctuation, and the digits that a code's letters are taken for."""
    letters = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", typed).lower())
    return token_hash(letters.translate(_MISREAD_DIGITS))


def retry_hash(typed: str, retry_key: str) -> str:
    return RETRY_HASH_PREFIX + token_hash(f"{code_hash(typed)}:{retry_key}")
