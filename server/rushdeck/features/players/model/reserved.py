"""Names that would pass for the server's own."""

import re
from typing import get_args

from rushdeck.features.players.model.lookalikes import look_alike, small_letters
from rushdeck.features.players.model.names import BANNED_NAME, DELETED_NAME, bot_name, fold_name
from rushdeck.features.players.model.words import ways_to_read
from rushdeck.protocol import ErrorCode, Refusal, Strength

STAFF_WORDS = ("admin", "admins", "administrator", "moderator", "moderators", "staff", "sysop")
STAFF_NAMES = ("mod", "mods", "official", "operator", "rushdeck", "server", "support", "system")
"""Ordinary words beside others, so they are refused only in a name that has no others."""

_STAFF_WORDS = frozenset(map(small_letters, STAFF_WORDS))
_ONLY_STAFF = re.compile(
    "(?:the|{team})?(?:{staff})+(?:{team})?".format(
        team=small_letters("team"), staff="|".join(map(small_letters, STAFF_WORDS + STAFF_NAMES))
    )
)
_BOTS = [bot_name(strength) for strength in get_args(Strength)]
_GONE = frozenset(small_letters(name.replace(" ", "")) for name in (BANNED_NAME, DELETED_NAME))


def require_not_reserved(name: str) -> None:
    for words in ways_to_read(name):
        if _STAFF_WORDS.intersection(words) or _ONLY_STAFF.fullmatch("".join(words)):
            raise Refusal(ErrorCode.BAD_NAME, "That name could be taken for the server's staff.")
        if "".join(words) in _GONE:
            raise Refusal(ErrorCode.BAD_NAME, "That name is kept for accounts that have gone.")
    if any(look_alike(name, bot) or fold_name(name) == fold_name(bot) for bot in _BOTS):
        raise Refusal(ErrorCode.BAD_NAME, "That name is kept for one of the server's bots.")
