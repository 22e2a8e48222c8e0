"""A race as the server knows it, secrets included. Times of day are Unix milliseconds."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from msgspec import Struct

from rushdeck.features.races.model.policy import POLICIES, Kind, Policy
from rushdeck.protocol import (
    Difficulty,
    ErrorCode,
    Player,
    RaceStatus,
    Refusal,
    SeatKind,
    SeatStatus,
    Strength,
)
from rushdeck.rules import DEAL_VERSION


class SeatEvent(NamedTuple):
    """A committed event, with the progress that it left."""

    seat: int
    n: int
    at_ms: int
    move: str
    foundation: int
    status: SeatStatus


class Departure(NamedTuple):
    player: Player
    reason: str

    @property
    def is_barred(self) -> bool:
        """Whether the player needs a new invitation to come back."""
        return self.reason in ("kicked", "uninvited")


class Seat(Struct, kw_only=True):
    """A struct, since every edit of a race builds, copies and compares up to 100 of them."""

    id: int = 0
    """Given by the store, and never used again. 0 until then."""
    number: int
    kind: SeatKind = "player"
    player: Player | None
    """Who sits here, or for a ghost who did. None for a bot that the server runs."""
    invited: bool = False
    """Reserved for its player, who has yet to accept."""
    invited_by: str | None = None
    ready: bool = False
    status: SeatStatus = "waiting"
    n: int = 0
    at_ms: int = 0
    foundation: int = 0
    time_ms: int = 0
    rank: int | None = None
    """Set when the race finishes."""
    seen_at: int | None = None
    """When the player was last present. Kept only for a live seat that needs presence."""
    connected: bool | None = None
    """Whether the player has a socket open on the race. None for one who has had none, or polls."""
    present_at: int | None = None
    """The latest socket or request for this very race. Alone, it makes no new version."""
    hides_presence: bool = False
    """The player's own setting."""
    ended_by: str | None = None
    """Why the server resigned the seat. Set in a countdown, it resigns the seat at the start."""
    cancelled: bool = False
    """As the race, so that an index can leave the seat out."""
    socket_number: int = 0
    """Counts the sockets that have taken the seat, where several processes share it."""
    strength: Strength | None = None
    ghost_of: int | None = None
    """The id of the seat that a ghost plays back."""
    acts_at: int | None = None
    """When a bot or a ghost is next due to move."""
    flagged: bool = False
    struck: bool = False
    rating_before: int | None = None
    rating_after: int | None = None
    provisional: bool = False
    awaits_board: bool = False
    """The player has never been sent their board. Kept only where the policy tracks that."""
    missed_board_at: int | None = None
    """When the race became unrated because this player had no board."""

    @property
    def player_id(self) -> str | None:
        """Who may act for this seat."""
        return self.player.id if self.player and self.kind == "player" else None

    @property
    def has_ended(self) -> bool:
        return self.status not in ("waiting", "playing")


@dataclass(slots=True, kw_only=True)
class Race:
    id: str
    kind: Kind = "custom"
    variant: str
    deal_version: int = DEAL_VERSION
    seed: str
    solution: str | None = None
    difficulty: Difficulty | None = None
    custom_seed: bool = False
    hinted: bool = False
    day: date | None = None
    tournament_id: str | None = None
    round: int | None = None
    capacity: int
    time_limit_s: int = 1800
    countdown_s: int = 3
    open: bool = False
    listed: bool = False
    rated: bool = False
    creator_id: str
    created_at: int
    active_at: int
    """When the lobby last changed."""
    status: RaceStatus = "waiting"
    version: int = 1
    outage: bool = False
    starts_at: int | None = None
    ends_at: int | None = None
    finished_at: int | None = None
    moved_to: str | None = None
    rematch_id: str | None = None
    rematch_of: str | None = None
    title: str | None = None
    titled_by: str | None = None
    """The id of the title's author, who in a rematch may not be its creator."""
    chosen_difficulty: Difficulty | None = None
    host: int | None = None
    """A seat's number. Read it through `hosting.host_of`."""
    host_left_at: int | None = None
    """Set while a lobby that needs its host has been without one for a minute."""
    cancel_reason: str | None = None
    unrated_reason: str | None = None
    """Stored only where the race's other fields do not tell."""
    has_departures: bool = False
    departures: tuple[Departure, ...] = ()
    """Oldest first. Nobody who is in it has a seat."""
    clock_shift_ms: int = 0
    """The clock's shift when the race's times were written. Adding it gives steady time."""
    shared_deal_unsealed: bool = False
    """For a kind that shares its deal: whether that has closed and its last race has ended."""
    seats: list[Seat] = field(default_factory=list)
    """Those taken, in order."""

    @property
    def policy(self) -> Policy:
        return POLICIES[self.kind]

    @property
    def is_lobby(self) -> bool:
        return self.status == "waiting" and self.starts_at is None

    @property
    def is_counting_down(self) -> bool:
        return self.status == "waiting" and self.starts_at is not None

    @property
    def is_search(self) -> bool:
        """Whether it is a lobby that waits for matchmaking to fill it."""
        return self.is_lobby and self.policy.needs_presence

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def has_started(self) -> bool:
        return self.status in ("running", "finished")

    @property
    def is_void(self) -> bool:
        """It ran out through an outage before anybody was sent a card, so it does not count."""
        # An older server leaves `awaits_board` set, so the timeout must also be the only event.
        unseen = all(s.awaits_board and s.status == "timed_out" and s.n == 1 for s in self.seats)
        return self.outage and self.status == "finished" and unseen

    @property
    def sets_records(self) -> bool:
        """Whether a win can go on the leaderboard of fastest wins: it is unaided, on a new deal."""
        is_fair = self.rated or (self.capacity == 1 and not self.custom_seed and not self.hinted)
        return is_fair and self.policy.sets_records

    @property
    def players(self) -> list[Seat]:
        """The seats that are neither bots of the server's nor ghosts."""
        return [seat for seat in self.seats if seat.kind == "player"]

    @property
    def accepted(self) -> list[Seat]:
        """The players' seats, without those that are only reserved."""
        return [seat for seat in self.players if not seat.invited]

    def inviter_of(self, seat: Seat) -> str:
        """A player's id. Older releases invite only to rematches, and do not store who did."""
        return seat.invited_by or self.creator_id

    def departure_of(self, player_id: str | None) -> Departure | None:
        return next((gone for gone in self.departures if gone.player.id == player_id), None)

    def seat(self, number: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.number == number), None)

    def has_dealt(self, seat: Seat) -> bool:
        """Whether the seat's player may have seen the deal. A move shows that they have."""
        return self.has_started and (not seat.awaits_board or seat.n > int(seat.has_ended))

    def seat_of(self, player_id: str | None) -> Seat | None:
        if player_id is None:
            return None
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    def require_seat(self, player_id: str | None) -> Seat:
        seat = self.seat_of(player_id)
        if seat is None:
            raise not_seated()
        return seat


def not_seated() -> Refusal:
    return Refusal(ErrorCode.NOT_SEATED, "You have no seat in this race.")


def no_such_race() -> Refusal:
    return Refusal(ErrorCode.NOT_FOUND, "There is no race with that id.")
