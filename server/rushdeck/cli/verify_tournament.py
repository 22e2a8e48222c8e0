"""`rushdeck verify` with a tournament's link: fetching all of it, and saying what holds."""

from collections.abc import Iterator, Mapping, Sequence

from rich.progress import Progress

from rushdeck.cli.terminal import (
    counted,
    plain_console,
    progress_bars,
    sanitize,
    some_of,
    tournament_standings,
)
from rushdeck.client import ApiError, Client
from rushdeck.client.links import TournamentLink
from rushdeck.features.replays.model.verify import Fault
from rushdeck.features.tournaments.model.verify import Findings, TournamentAudit
from rushdeck.protocol import MAX_ENTRANTS, ErrorCode, Standing, Tournament
from rushdeck.rules import VARIANTS, Variant

PAGE_ROWS = 200
LEADERS_SHOWN = 10
MAX_ROWS = 2 * MAX_ENTRANTS
"""Those who withdraw keep their rows, so the standings can outgrow the limit on entrants."""


async def rules_to_check_by(client: Client, variant_id: str) -> Mapping[str, Variant]:
    """The server's word is taken only for a game that this version lacks."""
    if variant_id in VARIANTS:
        return VARIANTS
    variant = await client.rules(variant_id)
    note = f"This version lacks {variant.name}, so it checks by the rules that the server gives."
    plain_console().print(sanitize(note), soft_wrap=True)
    return {**VARIANTS, variant_id: variant}


async def verify_tournament(link: TournamentLink, token: str | None) -> None:
    async with Client(link.server, token) as client:
        tournament = await _fetch_tournament(client, link.tournament_id)
        variants = await rules_to_check_by(client, tournament.variant)
        audit, games = TournamentAudit(tournament, variants), 0
        with progress_bars() as progress:
            entries, total = await _fetch_standings(client, tournament.id, progress)
            expected = sum(len(entry.rounds) for entry in entries)
            task = progress.add_task("Games", total=expected)
            async for replay in client.export_tournament(tournament.id):
                audit.add_replay(replay)
                games += len(replay.seats)
                progress.update(task, completed=games, total=max(expected, games))
    findings = audit.check_standings(entries, total)
    console = plain_console()
    console.print(tournament_standings(entries[:LEADERS_SHOWN]))
    for line in _report(tournament, findings, entries, games):
        console.print(sanitize(line), soft_wrap=True)


async def _fetch_tournament(client: Client, id: str) -> Tournament:
    try:
        tournament = await client.tournament(id)
    except ApiError as error:
        if error.code != ErrorCode.FORBIDDEN:
            raise
        advice = f"Give a member's --token, with --server {client.address.base_url}"
        raise ApiError(error.code, f"{error.message} {advice}", error.status) from error
    if tournament.id != id:
        raise Fault(f"The server gave another tournament, {tournament.id[:40]}.")
    if tournament.status == "cancelled" and not any(
        r.starts_at or r.seed for r in tournament.rounds
    ):
        raise Fault("The tournament was cancelled before any round, so there is nothing to check.")
    return tournament


async def _fetch_standings(
    client: Client, id: str, progress: Progress
) -> tuple[list[Standing], int]:
    """Every row, and the total that the server reports."""
    task, entries, cursor = progress.add_task("Rows", total=None), list[Standing](), None
    while True:
        page = await client.standings(id, limit=PAGE_ROWS, cursor=cursor)
        entries += page.entries
        progress.update(task, total=page.total, completed=len(entries))
        cursor = page.next
        if cursor is None or not page.entries or len(entries) > min(page.total, MAX_ROWS):
            return entries, page.total


def _report(
    tournament: Tournament, findings: Findings, entries: Sequence[Standing], games: int
) -> Iterator[str]:
    if unranked := findings.unranked:
        yield (
            "Played but not in the standings, as after a kick, a ban or a deleted account: "
            f"{counted(len(unranked), 'player')}: {some_of(unranked)}"
        )
    if struck := [f"{player_id} (round {number})" for number, player_id in findings.struck]:
        yield f"Struck, and so not scored: {counted(len(struck), 'result')}: {some_of(struck)}"
    for doubt in findings.doubtful_cuts:
        yield f"Warning: {doubt} A later strike, change of rounds or undone kick can cause that."
    for round in tournament.rounds:
        if round.seed is not None:
            unscored = " (cancelled, and not scored)" * (round.status == "cancelled")
            yield f"Round {round.round}: commitment {round.commitment}{unscored}"
    rounds = sum(round.status == "finished" for round in tournament.rounds)
    yield (
        f"Verified the standings of {tournament.name}: {counted(rounds, 'round')}, "
        f"{counted(games, 'game')}, {counted(len(entries), 'row')}."
    )
