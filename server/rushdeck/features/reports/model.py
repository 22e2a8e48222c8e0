"""The reason that goes with a report or a moderator's action."""

from rushdeck.infra.common.text import required_line

MAX_REASON_LENGTH = 500


def clean_reason(typed: str) -> str:
    return required_line("reason", typed, MAX_REASON_LENGTH)
