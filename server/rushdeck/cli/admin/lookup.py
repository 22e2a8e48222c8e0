"""The commands that only look. Their JSON is that of the routes under `/moderation`."""

from typing import get_args

import click
import msgspec

from rushdeck.cli.admin import tables
from rushdeck.cli.admin.perform import perform
from rushdeck.cli.database import database_option
from rushdeck.features.moderation.service.admin import Admin
from rushdeck.protocol import EvidenceQuery, PageQuery, PlayerGroup, PlayerSearch, SubjectQuery

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
_limit_option = click.option(
    "--limit", default=50, type=click.IntRange(1, 200), metavar="N", help="Rows in a list."
)
_cursor_option = click.option("--cursor", metavar="NEXT", help="Go on from an earlier page.")


@click.command()
@database_option
@_json_option
def status(database_url: str, as_json: bool) -> None:
    """Show who is online, live races, today's results and the pool."""

    async def work(admin: Admin) -> None:
        overview = await admin.lookup.overview(None)
        if as_json:
            _print_json(overview)
        else:
            tables.print_overview(overview)

    perform(database_url, work)


@click.command()
@database_option
@click.argument("name", default="")
@click.option("--only", type=click.Choice(get_args(PlayerGroup)), help="Keep to this group.")
@_limit_option
@_cursor_option
@_json_option
def players(
    database_url: str,
    *,
    name: str,
    only: PlayerGroup | None,
    limit: int,
    cursor: str | None,
    as_json: bool,
) -> None:
    """List players, newest first.

    NAME is any part of a name, or a whole id.
    """
    query = PlayerSearch(name=name, only=only, limit=limit, cursor=cursor)

    async def work(admin: Admin) -> None:
        page = await admin.lookup.players(None, query)
        if as_json:
            _print_json(page)
        else:
            tables.print_players(page.players)
            _offer_more(page.next)

    perform(database_url, work)


@click.command()
@database_option
@click.argument("player")
@_limit_option
@_json_option
def show(database_url: str, player: str, limit: int, as_json: bool) -> None:
    """Show a player with their results, reports, evidence and log."""

    async def work(admin: Admin) -> None:
        player_id, lookup = (await admin.find(player)).id, admin.lookup
        about = SubjectQuery(player=player_id, limit=limit)
        record = await lookup.player(None, player_id)
        results = (await lookup.results(None, player_id, PageQuery(limit=limit))).results
        reports = (await lookup.reports(None, about)).reports
        evidence = await lookup.evidence(None, EvidenceQuery(player=player_id, limit=limit))
        actions = (await lookup.log(None, about)).actions
        if as_json:
            lists = {"results": results, "reports": reports, "evidence": evidence.entries}
            _print_json(msgspec.structs.asdict(record) | lists | {"actions": actions})
        else:
            tables.print_record(record)
            tables.print_results(results)
            tables.print_reports(reports)
            tables.print_evidence(evidence.entries)
            tables.print_log(actions)

    perform(database_url, work)


@click.command()
@database_option
@_limit_option
@_cursor_option
@_json_option
def log(database_url: str, limit: int, cursor: str | None, as_json: bool) -> None:
    """Show the audit log, newest first."""

    async def work(admin: Admin) -> None:
        page = await admin.lookup.log(None, SubjectQuery(limit=limit, cursor=cursor))
        if as_json:
            _print_json(page)
        else:
            tables.print_log(page.actions)
            _offer_more(page.next)

    perform(database_url, work)


COMMANDS = (status, players, show, log)


def _print_json(answer: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(answer)))


def _offer_more(cursor: str | None) -> None:
    if cursor:
        click.echo(f"There are more. Add: --cursor {cursor}", err=True)
