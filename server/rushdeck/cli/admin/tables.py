"""What the operator looks up, as tables. Times are UTC."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.table import Column, Table

from rushdeck.cli.terminal import clock, plain_console, sanitize
from rushdeck.protocol import Action, Ban, Evidence, Overview, PlayerRecord, PlayerResult, Report

PIPE_WIDTH = 1000
"""So that a row stays on one line for `grep`."""
_UNBROKEN = ("Id", "Race", "Kind", "When")


def print_overview(overview: Overview) -> None:
    _print_facts(
        ("Players", f"{overview.players:,}, of whom {overview.banned:,} banned"),
        ("Online", f"{overview.online:,}"),
        ("Races", f"{overview.races_running:,} running, {overview.races_waiting:,} waiting"),
        ("Open reports", f"{overview.open_reports:,}"),
        ("Open evidence", f"{overview.open_evidence:,}"),
    )
    rows = [(v.variant, v.daily_results, v.flagged, v.races, v.pool) for v in overview.variants]
    _print_table("Today", ("Game", "Daily results", "Flagged", "Races finished", "Pool"), rows)


def print_players(records: Iterable[PlayerRecord]) -> None:
    rows = [(r.player.id, r.player.name, r.seen_at.date(), _notes(r)) for r in records]
    _print_table("Players", ("Id", "Name", "Seen", "Notes"), rows)


def print_record(record: PlayerRecord) -> None:
    facts = [
        ("Name", record.player.name),
        ("Id", record.player.id),
        ("Signed up", _moment(record.created_at)),
        ("Seen", _moment(record.seen_at)),
        ("Notes", _notes(record)),
    ]
    if record.ban:
        facts.append(("Banned", ban_terms(record.ban)))
    _print_facts(*facts)


def ban_terms(ban: Ban) -> str:
    return f"{_until(ban.ends_at)}. {ban.reason or ''}".rstrip()


def print_results(results: Iterable[PlayerResult]) -> None:
    rows = [
        (
            result.race_id,
            result.seat,
            result.finished_at.date(),
            result.kind,
            result.foundation,
            clock(result.time_ms),
            _listed(flagged=result.flagged, struck=result.struck),
        )
        for result in results
    ]
    _print_table("Results", ("Race", "Seat", "Day", "Kind", "Cards", "Time", "Notes"), rows)


def print_reports(reports: Iterable[Report]) -> None:
    rows = []
    for report in reports:
        about = report.race_id or "(the name)"
        rows += [(about, each.reporter.name, each.reason) for each in report.reasons]
        if more := report.count - len(report.reasons):
            rows.append((about, f"({more:,} more)", ""))
    _print_table("Open reports", ("Race", "By", "Reason"), rows)


def print_evidence(entries: Iterable[Evidence]) -> None:
    rows = [
        (entry.race_id, "reviewed" if entry.reviewed else "open", signal.message)
        for entry in entries
        for signal in entry.signals
    ]
    _print_table("Evidence", ("Race", "Status", "Signal"), rows)


def print_log(actions: Iterable[Action]) -> None:
    rows = [
        (
            _moment(action.at),
            action.moderator.name if action.moderator else f"({action.source})",
            _what_was_done(action),
        )
        for action in actions
    ]
    _print_table("Log", ("When", "By", "Action"), rows)


def _what_was_done(action: Action) -> str:
    """In one column, as 80 characters would leave a narrower one no room for a race's id."""
    parts = (
        f"{action.action} {action.player.name}" if action.player else action.action,
        action.race_id,
        action.old_name and f"{action.old_name} to {action.new_name}",
        action.action == "ban" and _until(action.ends_at),
        action.reason,
    )
    return "; ".join(part for part in parts if part)


def _notes(record: PlayerRecord) -> str:
    return _listed(
        online=record.online,
        guest=not record.has_password,
        bot=record.player.bot,
        moderator=record.moderator,
        banned=record.ban,
        flagged=record.flagged,
        reported=record.open_reports,
    )


def _listed(**facts: object) -> str:
    return ", ".join(name for name, holds in facts.items() if holds)


def _until(ends_at: datetime | None) -> str:
    return f"until {_moment(ends_at)}" if ends_at else "for good"


def _moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M}"


def _print_facts(*facts: tuple[str, str]) -> None:
    table = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    _print(table, facts)
    plain_console().line()


def _print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if not rows:
        plain_console().print(f"{title}: none.")
        return
    plain_console().print(f"{title}:", style="bold")
    columns = [
        Column(heading, no_wrap=heading in _UNBROKEN, overflow="fold") for heading in headings
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), show_edge=False)
    _print(table, rows)
    plain_console().line()


def _print(table: Table, rows: Iterable[Sequence[object]]) -> None:
    for row in rows:
        table.add_row(*(sanitize(str(cell)) for cell in row))
    console = plain_console()
    if console.is_terminal:
        console.print(table)
        return
    console.width = PIPE_WIDTH
    with console.capture() as drawn:
        console.print(table)
    for line in drawn.get().splitlines():  # One long reason would pad every row to its length.
        console.out(line.rstrip())
