"""Standings as CSV, with a column for each round's points."""

import csv
import io
from collections.abc import Iterable

from rushdeck.features.leaderboards.model.csv_rows import as_text
from rushdeck.protocol import Standing


def header(rounds: int) -> str:
    """It begins with a byte order mark, or Excel reads names in the machine's own code page."""
    of_rounds = "".join(f",round_{number}" for number in range(1, rounds + 1))
    return f"\ufeffrank,player_id,name,points,foundation,time_ms,out_after{of_rounds}\r\n"


def lines(entries: Iterable[Standing], rounds: int) -> str:
    written = io.StringIO()
    writer = csv.writer(written)
    for entry in entries:
        points = {result.round: result.points for result in entry.rounds}
        writer.writerow(
            (
                entry.rank,
                entry.player.id,
                as_text(entry.player.name),
                entry.points,
                entry.foundation,
                entry.time_ms,
                entry.out_after,
                *(points.get(number) for number in range(1, rounds + 1)),
            )
        )
    return written.getvalue()
