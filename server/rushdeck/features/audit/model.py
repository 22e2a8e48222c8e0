"""An entry of the audit log."""

from typing import Literal, NamedTuple, TypeAlias

ActionName: TypeAlias = Literal[
    "strike",
    "unstrike",
    "ban",
    "unban",
    "rename",
    "dismiss_report",
    "dismiss_evidence",
    "open_sealed_replay",
    "grant",
    "revoke",
    "reset_password",
    "blocklist",
    "rebuild",
    "prune",
    "create_service_key",
    "revoke_service_key",
    "sign_out_service",
]


class Actor(NamedTuple):
    source: Literal["console", "shell", "server"]
    moderator_id: str | None = None


SHELL, SERVER = Actor("shell"), Actor("server")


class Act(NamedTuple):
    """Who acts, when and why."""

    by: Actor
    at: int
    reason: str | None = None


class FollowUp(NamedTuple):
    """An entry whose consequences, such as new ratings, take more transactions than its own."""

    id: int
    player_id: str
    race_id: str | None
