"""What moderators can do. Each action goes in the audit log."""

from rushdeck.features.moderation.service.console import Console
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import NewBan, NewName, NewStrike, PlayerRecord, Race, Replay

routes = Routes("Moderation", for_moderators=True)

_NO_RESULT = (E.NOT_FOUND, E.NOT_FINISHED)


@routes.route("POST", "/moderation/strikes", *_NO_RESULT, cost=Cost.FLAT)
async def create_strike(console: Console, caller: Caller, body: NewStrike) -> Race:
    """Strike a result, and close its reports and evidence.

    It leaves the leaderboards and ranks last. Its race no longer counts for any rating.
    """
    return await console.strike(caller.player.id, body)


@routes.route("DELETE", "/moderation/strikes/{race_id}/{seat}", *_NO_RESULT, cost=Cost.FLAT)
async def undo_strike(console: Console, caller: Caller, race_id: str, seat: int) -> Race:
    """Put a struck result back."""
    return await console.unstrike(caller.player.id, race_id, seat)


@routes.route("POST", "/moderation/bans", E.NOT_FOUND, cost=Cost.FLAT)
async def create_ban(console: Console, caller: Caller, body: NewBan) -> PlayerRecord:
    """Ban a player, or change their ban's reason and end. A moderator cannot be banned here."""
    return await console.ban(caller.player.id, body)


@routes.route("DELETE", "/moderation/bans/{player_id}", E.NOT_FOUND, cost=Cost.FLAT)
async def undo_ban(console: Console, caller: Caller, player_id: str) -> PlayerRecord:
    """Let a banned player back in, and back on the leaderboards."""
    return await console.unban(caller.player.id, player_id)


@routes.route("POST", "/moderation/renames", E.NOT_FOUND, E.BAD_NAME, E.NAME_TAKEN, cost=Cost.FLAT)
async def rename_player(console: Console, caller: Caller, body: NewName) -> PlayerRecord:
    """Give a player another name, and close the reports of the old one.

    They cannot take it again. To undo this, give them the log's `old_name`.
    """
    return await console.rename(caller.player.id, body)


@routes.route(
    "POST", "/moderation/reports/{report_id}/dismiss", E.NOT_FOUND, cost=Cost.FLAT, statuses=(204,)
)
async def dismiss_report(console: Console, caller: Caller, report_id: int) -> None:
    """Close a report, and those merged with it, with no action."""
    await console.dismiss_report(caller.player.id, report_id)


@routes.route(
    "POST",
    "/moderation/evidence/{race_id}/{seat}/dismiss",
    E.NOT_FOUND,
    cost=Cost.FLAT,
    statuses=(204,),
)
async def dismiss_evidence(console: Console, caller: Caller, race_id: str, seat: int) -> None:
    """Mark a result's evidence as reviewed, with no action."""
    await console.dismiss_evidence(caller.player.id, race_id, seat)


@routes.route("POST", "/moderation/replays/{race_id}", E.NOT_FOUND, E.SEALED, cost=Cost.BY_SIZE)
async def open_sealed_replay(
    console: Console, caller: Caller, budget: Budget, race_id: str
) -> JsonStream[Replay]:
    """Get a finished race's replay with its seed, even if its daily or round is still open.

    The caller can then no longer play that deal. It is refused while they are playing it.
    """
    return await console.open_replay(budget, caller.player.id, race_id)
