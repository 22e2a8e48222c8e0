"""What a pasted link points at: a link of the API, or of a page of the browser game."""

import re
from typing import NamedTuple
from unicodedata import category
from urllib.parse import unquote

_SERVER = r"(?P<server>[^#?]+?)(?:/api/v1|/?(?:\?[^#]*)?#)"
_REST = r"/?(?:[?#].*)?"
_RACE = re.compile(rf"{_SERVER}/(?:races?|replays?)/(?P<id>[\w-]+)(?:/replay)?{_REST}", re.I)
_DAY = re.compile(
    rf"{_SERVER}/daily/(?P<variant>[^/?#]+)/(?P<day>[^/?#]+)(?:/leaderboard(?:\.csv)?)?{_REST}",
    re.I,
)
_TOURNAMENT = re.compile(
    rf"{_SERVER}/tournaments?/(?P<id>[\w-]+)(?:/(?!export)[\w.-]+)?{_REST}", re.I
)
# The brackets of an IPv6 address, as in [::1]:8000, are part of the link.
_WITHIN_MARKS = re.compile(r"(?:\[[0-9a-f]*:[0-9a-f:.]*\]|[^\W_])(?:.*[^\W_])?", re.I | re.S)


class RaceLink(NamedTuple):
    server: str
    race_id: str


class DayLink(NamedTuple):
    server: str
    variant: str
    day: str


class TournamentLink(NamedTuple):
    server: str
    tournament_id: str


def parse_link(pasted: str) -> RaceLink | DayLink | TournamentLink | None:
    link = _tidied(pasted)
    if race := _RACE.fullmatch(link):
        return RaceLink(race["server"], race["id"].lower())
    if day := _DAY.fullmatch(link):
        return DayLink(day["server"], unquote(day["variant"]), day["day"].lower())
    if tournament := _TOURNAMENT.fullmatch(link):
        return TournamentLink(tournament["server"], tournament["id"].lower())
    return None


def _tidied(pasted: str) -> str:
    """Without what chats, mail and shells add: brackets, full stops, hidden marks and escapes."""
    visible = "".join(c for c in pasted if c != "\\" and category(c) != "Cf")
    link = _WITHIN_MARKS.search(visible)
    return link[0].replace("%23/", "#/") if link else ""
