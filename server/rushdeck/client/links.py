"""What a pasted link points at: a link of the API, or of a page of the browser game."""

import re
from typing import NamedTuple
from unicodedata import category
from urllib.parse import unquote

_SERVER = r"(?P<server>[^#?]+?)(?:/api/v1|/?(?:\?[^#]*)?#)"
_REST = r"/?(?:[?#].*)?"
_RACE = re.compile(rf"{_SERVER}/(?:races?|replays?)/(?P<id>[\w-]+)(?:/replay)?{_REST}")
_DAY = re.compile(
    rf"{_SERVER}/daily/(?P<variant>[^/?#]+)/(?P<day>[^/?#]+)(?:/leaderboard(?:\.csv)?)?{_REST}"
)
_TOURNAMENT = re.compile(rf"{_SERVER}/tournaments?/(?P<id>[\w-]+)(?:/(?!export)[\w.-]+)?{_REST}")
_BEFORE_A_LINK, _AFTER_A_LINK = "<(\"'\u201c\u2018«", ">)\"'\u201d\u2019».,;:!"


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
        return RaceLink(race["server"], race["id"])
    if day := _DAY.fullmatch(link):
        return DayLink(day["server"], unquote(day["variant"]), day["day"])
    if tournament := _TOURNAMENT.fullmatch(link):
        return TournamentLink(tournament["server"], tournament["id"])
    return None


def _tidied(pasted: str) -> str:
    """Without what chats, mail and shells add: brackets, full stops, hidden marks and escapes."""
    visible = "".join(c for c in pasted if c != "\\" and category(c) != "Cf").strip()
    return visible.lstrip(_BEFORE_A_LINK).rstrip(_AFTER_A_LINK).replace("%23/", "#/")
