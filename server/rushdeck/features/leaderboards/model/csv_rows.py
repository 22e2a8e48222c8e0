"""A leaderboard as CSV that a spreadsheet shows and never runs."""

import csv
import io
import unicodedata
from collections.abc import Iterable

from rushdeck.protocol import Entry

# Without a byte order mark, Excel reads names in the machine's own code page.
HEADER = "\ufeffrank,player_id,name,foundation,time_ms,flagged,race_id,seat\r\n"

_SPECIAL_STARTS = ("=", "+", "-", "@", "'")


def csv_lines(entries: Iterable[Entry]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        (
            entry.rank,
            entry.player.id,
            as_text(entry.player.name),
            entry.foundation,
            entry.time_ms,
            str(entry.flagged).lower(),
            entry.race_id,
            entry.seat,
        )
        for entry in entries
    )
    return lines.getvalue()


def as_text(name: str) -> str:
    """Put an apostrophe before what could be taken for a formula, a number or a date.

    A name's own leading apostrophe gets one too, so that dropping one always gives the name back.
    """
    plain = unicodedata.normalize("NFKC", name)
    return f"'{name}" if plain.startswith(_SPECIAL_STARTS) or plain[0].isdigit() else name
