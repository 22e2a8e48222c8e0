"""What differs between kinds of race. Other code asks the policy, and never compares kinds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from rushdeck.protocol import RaceKind

Kind: TypeAlias = Literal["custom", "match", "daily", "live_round", "window_round"]
"""As stored. Unlike the protocol's `RaceKind`, this may grow."""


@dataclass(frozen=True, kw_only=True)
class Policy:
    """No field has a default, so a new kind must decide each one."""

    sent_as: RaceKind
    """What clients are told. Released ones refuse a value that they do not know."""
    joinable: bool
    """Anybody with the race's id may take a seat, and the host may add bots."""
    starts_ready: bool
    """A player is ready as soon as they are seated."""
    needs_presence: bool
    """A player who is absent for too long is unseated, or resigned."""
    tracks_first_board: bool
    """The server records whether each player was ever sent their board."""
    public: bool
    """Once finished, the race shows in its players' public histories even if it is not listed."""
    watchable: bool
    """While it runs, anybody can find the race, even if it is not listed."""
    rateable: bool
    """Players expect a rating from it, so a race that gives none says why."""
    ranked: bool
    """Every result goes on a leaderboard, and not only a win that sets a record."""
    sets_records: bool
    """A win on a deal that nobody knew can go on the leaderboard of fastest wins."""
    hints_when_alone: bool
    """With one seat it is practice, whose player may give up the record for hints."""
    has_rematch: bool
    forfeits_no_shows: bool
    """The race starts without asking, so a seat that makes no move in time is resigned."""
    scored_in_a_field: bool
    """Its players compete with a whole round, so a place in this race alone means nothing. A claim
    must then end the whole wait, or it would only be a way to stop a rival's game."""
    shares_deal: bool
    """Other races play the same deal, so it may stay sealed after this one has finished."""


_LIVE_ROUND = Policy(
    sent_as="custom",
    joinable=False,
    starts_ready=True,
    needs_presence=False,
    tracks_first_board=False,
    public=False,
    watchable=False,
    rateable=False,
    ranked=False,
    sets_records=False,
    hints_when_alone=False,
    has_rematch=False,
    forfeits_no_shows=True,
    scored_in_a_field=True,
    shares_deal=True,
)

POLICIES: dict[Kind, Policy] = {
    "custom": Policy(
        sent_as="custom",
        joinable=True,
        starts_ready=False,
        needs_presence=False,
        tracks_first_board=False,
        public=False,
        watchable=False,
        rateable=False,
        ranked=False,
        sets_records=True,
        hints_when_alone=True,
        has_rematch=True,
        forfeits_no_shows=False,
        scored_in_a_field=False,
        shares_deal=False,
    ),
    "match": Policy(
        sent_as="match",
        joinable=False,
        starts_ready=True,
        needs_presence=True,
        tracks_first_board=True,
        public=True,
        watchable=True,
        rateable=True,
        ranked=False,
        sets_records=True,
        hints_when_alone=False,
        has_rematch=True,
        forfeits_no_shows=False,
        scored_in_a_field=False,
        shares_deal=False,
    ),
    "daily": Policy(
        sent_as="daily",
        joinable=False,
        starts_ready=True,
        needs_presence=False,
        tracks_first_board=True,
        public=True,
        watchable=False,
        rateable=False,
        ranked=True,
        sets_records=True,
        hints_when_alone=False,
        has_rematch=True,
        forfeits_no_shows=False,
        scored_in_a_field=False,
        shares_deal=True,
    ),
    "live_round": _LIVE_ROUND,
    "window_round": replace(_LIVE_ROUND, tracks_first_board=True, forfeits_no_shows=False),
}


def kinds_where(test: Callable[[Policy], bool]) -> list[Kind]:
    """For a query, which cannot ask a race for its policy."""
    return [kind for kind, policy in POLICIES.items() if test(policy)]
