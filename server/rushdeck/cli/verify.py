"""`rushdeck verify`: check results without trusting the server, and with no database."""

import os
from collections.abc import Iterable, Mapping

import click
from rich.progress import Progress

from rushdeck.cli.file_or_url import read_chunks
from rushdeck.cli.terminal import (
    counted,
    plain_console,
    progress_bars,
    run,
    sanitize,
    some_of,
    standings,
)
from rushdeck.cli.verify_tournament import rules_to_check_by, verify_tournament
from rushdeck.client import DEFAULT_SERVER, Client, ClientError
from rushdeck.client.address import Address
from rushdeck.client.links import DayLink, RaceLink, TournamentLink, parse_link
from rushdeck.features.daily.model.verify import DayAudit
from rushdeck.features.replays.model.replay_file import UnreadableReplay, read_replays
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.protocol import Daily, Entry, Replay
from rushdeck.rules import VARIANTS, Variant

PAGE_ROWS = 200


@click.command(short_help="Check a replay, a day's leaderboard or a tournament.")
@click.argument("source", metavar="FILE_OR_URL")
@click.option("--token", help="A member's token, which a club's tournament needs.")
@click.option(
    "--server", default=DEFAULT_SERVER, metavar="URL", help="The server that --token is for."
)
def verify(source: str, token: str | None, server: str) -> None:
    """Check a replay: the commitment, every move, numbers and times, statuses, scores and ranks.

    FILE_OR_URL holds one replay or an export of many, and - is standard input. A link to a race
    checks its replay. A link to a closed daily challenge checks its whole leaderboard, and a link
    to a tournament that is over checks its deals, its games and its standings.

    Exits 0 if everything holds, and otherwise 1, with the first fault.
    """
    link = None if os.path.lexists(source) else parse_link(source)
    try:
        if isinstance(link, DayLink):
            run(_verify_day(link))
        elif isinstance(link, TournamentLink):
            # The token may come from the environment, and a link can name any server.
            is_for_link = token is not None and Address.parse(link.server) == Address.parse(server)
            run(verify_tournament(link, token if is_for_link else None))
        elif link:
            _verify_race(link)
        else:
            _verify_replays(read_replays(read_chunks(source)), VARIANTS)
    except (Fault, UnreadableReplay, ClientError) as error:
        raise click.ClickException(sanitize(str(error))) from error


def verdict(replay: Replay) -> str:
    events = sum(len(seat.events) for seat in replay.seats)
    return sanitize(
        f"Verified race {replay.race.id}: {replay.variant}, "
        f"{counted(len(replay.seats), 'seat')}, {counted(events, 'event')}."
    )


def _verify_race(link: RaceLink) -> None:
    url = Address.parse(link.server).api_url("races", link.race_id, "replay")
    for replay in read_replays(read_chunks(url)):
        if replay.race.id != link.race_id:
            raise Fault(f"The server gave the replay of another race, {replay.race.id[:40]}.")
        _verify_replays([replay], run(_rules_on(link.server, replay.variant)))


async def _rules_on(server: str, variant_id: str) -> Mapping[str, Variant]:
    async with Client(server) as client:
        return await rules_to_check_by(client, variant_id)


def _verify_replays(replays: Iterable[Replay], variants: Mapping[str, Variant]) -> None:
    count = 0
    with progress_bars() as progress:
        task = progress.add_task("Reading", total=None)
        for replay in replays:
            count += 1
            label = f"Race {count:,}, seats"
            progress.update(task, description=label, completed=0, total=len(replay.seats))
            try:
                verify_replay(replay, lambda _: progress.advance(task), variants)
            except Fault as fault:
                raise Fault(f"Race {replay.race.id[:40]}: {fault}") from fault
    console = plain_console()
    if count == 1:
        console.print(standings(replay.race))
        console.print(sanitize(f"Commitment {replay.commitment}"), soft_wrap=True)
    console.print(verdict(replay) if count == 1 else f"Verified {count:,} races.", soft_wrap=True)


async def _verify_day(link: DayLink) -> None:
    async with Client(link.server) as client:
        daily = await client.daily(link.variant, link.day)
        audit = DayAudit(daily, await rules_to_check_by(client, daily.variant))
        with progress_bars() as progress:
            boards = [
                await _fetch_leaderboard(client, daily, progress, bots=bots)
                for bots in (False, True)
            ]
            rows = sum(len(entries) for entries, _ in boards)
            task, done = progress.add_task("Replays", total=rows), 0
            async for replay in client.export_day(daily.variant, daily.day):
                audit.add_replay(replay)
                done += 1
                progress.update(task, completed=done, total=max(rows, done))
    for entries, total in boards:
        audit.check_leaderboard(entries, total)
    console = plain_console()
    if unranked := audit.unranked:
        console.print(
            f"Played but on no board, as after a strike, a ban or a deleted account: "
            f"{counted(len(unranked), 'attempt')}: {some_of(unranked)}",
            soft_wrap=True,
        )
    console.print(sanitize(f"Commitment {daily.commitment}"), soft_wrap=True)
    summary = (
        f"Verified the leaderboard of {daily.variant} for {daily.day}: {counted(rows, 'row')}."
    )
    console.print(sanitize(summary), soft_wrap=True)


async def _fetch_leaderboard(
    client: Client, daily: Daily, progress: Progress, *, bots: bool
) -> tuple[list[Entry], int]:
    """Every row of one leaderboard, and the total that the server reports."""
    task = progress.add_task("Bots' rows" if bots else "Rows", total=None)
    entries: list[Entry] = []
    cursor = None
    while True:
        page = await client.daily_leaderboard(
            daily.variant, daily.day, limit=PAGE_ROWS, cursor=cursor, bots=bots
        )
        entries += page.entries
        progress.update(task, total=page.total, completed=len(entries))
        cursor = page.next
        if cursor is None or not page.entries or len(entries) > page.total:
            return entries, page.total
