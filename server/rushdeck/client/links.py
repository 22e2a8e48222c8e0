"""What a pasted link points at: a link of the API, or of a page of the browser game."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_SERVER = r"(?P<server>[^#?]+?)(?:/api/v1|/?(?:\?[^#]*)?#)"
_REST = r"/?(?:[?#].*)?"
_RACE = re.compile(rf"{_SERVER}/(?:races?|replays?)/(?P<id>[\w-]+)(?:/replay)?{_REST}")
_DAY = re.compile(
    rf"{_SERVER}/daily/(?P<variant>[^/?#]+)/(?P<day>[^/?#]+)(?:/leaderboard(?:\.csv)?)?{_REST}"
)


class RaceLink(NamedTuple):
    server: str
    race_id: str


class DayLink(NamedTuple):
    server: str
    variant: str
    day: str


def parse_link(pasted: str) -> RaceLink | DayLink | None:
    link = pasted.strip()
    if race := _RACE.fullmatch(link):
        return RaceLink(race["server"], race["id"])
    if day := _DAY.fullmatch(link):
        return DayLink(day["server"], unquote(day["variant"]), day["day"])
    return None
