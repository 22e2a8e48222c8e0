"""Every bound on what clients can ask of one process. Each field is an option of `serve`."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

UNLIMITED = 10**12


def _limit(default: int, meaning: str, *, rate: bool = False) -> int:
    """`rate` marks the rates and per-address limits, which a load test lifts."""
    return field(default=default, metadata={"help": meaning, "rate": rate})


@dataclass(frozen=True)
class Limits:
    max_body_bytes: int = _limit(16_384, "Size of a request's body.")
    max_frame_bytes: int = _limit(4096, "Size of a message on a socket.")
    max_nesting: int = _limit(16, "Depth of brackets in a body or a message.")
    request_timeout_s: int = _limit(10, "Time to send a request's head, and again its body.")
    hello_timeout_s: int = _limit(10, "Time for a new socket to say hello.")
    queue_timeout_s: int = _limit(10, "Time that a request may wait in each queue.")
    max_outbox_bytes: int = _limit(2_097_152, "Bytes waiting for a socket to read them.")
    max_unanswered: int = _limit(2000, "Messages of one socket or seat awaiting their answers.")
    max_queued_moves: int = _limit(50_000, "Moves waiting to be committed.")
    max_backlog: int = _limit(500, "Waiting transactions and requests that make an overload.")
    max_queued_analyses: int = _limit(32, "Races waiting to be analysed.")
    max_downloads: int = _limit(200, "Exports, CSVs and long answers being sent.")
    max_sockets: int = _limit(50_000, "Open sockets.")
    max_sockets_per_race: int = _limit(2000, "Sockets on a race beyond which none may watch.")
    max_sockets_per_player: int = _limit(20, "Open sockets of one player.")
    max_lobbies_per_player: int = _limit(10, "Lobbies that a player made and still sits in.")
    max_races_per_player: int = _limit(20, "Races that a player made and still plays.")
    max_seats_per_player: int = _limit(100, "Unfinished races beyond which a player joins none.")
    max_invitations_per_player: int = _limit(20, "Invitations that a player has yet to answer.")
    max_blocks_per_player: int = _limit(500, "Players whom one player has blocked.")
    max_clubs_per_player: int = _limit(50, "Clubs that one player belongs to.")
    max_owned_clubs_per_player: int = _limit(10, "Clubs that one player owns.")
    max_members_per_club: int = _limit(10_000, "Members of one club.")
    max_tournaments_per_player: int = _limit(20, "Unfinished tournaments of a player or a club.")
    max_entries_per_player: int = _limit(100, "Unfinished tournaments that a player is in.")
    max_connections_per_address: int = _limit(1000, "TCP connections from one address.", rate=True)
    max_requests_per_address: int = _limit(16, "Requests in progress for one address.", rate=True)
    max_downloads_per_address: int = _limit(8, "Downloads in progress for one address.", rate=True)
    max_sockets_per_address: int = _limit(500, "Open sockets from one address.", rate=True)
    max_outbox_bytes_per_address: int = _limit(
        33_554_432, "Bytes waiting for the sockets of one address.", rate=True
    )
    max_percent_per_address: int = _limit(
        20, "Percent of the time for an address's burst, while moves are being made.", rate=True
    )
    messages_per_s: int = _limit(100, "Messages a second on one socket.", rate=True)
    message_burst: int = _limit(600, "Messages at once on one socket.", rate=True)
    messages_per_address_per_s: int = _limit(1000, "Messages a second from an address.", rate=True)
    message_burst_per_address: int = _limit(20_000, "Messages at once from an address.", rate=True)
    requests_per_s: int = _limit(100, "Cost a second for an address or a player.", rate=True)
    request_burst: int = _limit(3000, "Cost at once for an address or a player.", rate=True)
    sign_ups_per_hour: int = _limit(300, "New players an hour from one address.", rate=True)
    sign_ins_per_hour: int = _limit(300, "Password checks an hour from one address.", rate=True)
    wrong_passwords_per_hour: int = _limit(20, "Wrong passwords an hour for one name.", rate=True)
    wrong_codes_per_hour: int = _limit(120, "Wrong codes an hour from one address.", rate=True)
    credentials_per_hour: int = _limit(
        60, "Codes an hour for one player, and again tokens.", rate=True
    )
    service_sign_ups_per_hour: int = _limit(
        20_000, "New players an hour from one service.", rate=True
    )
    invitations_per_hour: int = _limit(120, "Invitations an hour from one player.", rate=True)
    clubs_per_hour: int = _limit(10, "New clubs an hour from one player.", rate=True)
    tournaments_per_hour: int = _limit(30, "New tournaments an hour from one player.", rate=True)
    reports_per_hour: int = _limit(10, "Reports an hour from one player.", rate=True)
    reports_per_address_per_hour: int = _limit(60, "Reports an hour from one address.", rate=True)
    exports_per_hour: int = _limit(120, "Exports and CSVs an hour for one address.", rate=True)

    def without_rates(self) -> Self:
        return replace(self, **{f.name: UNLIMITED for f in fields(self) if f.metadata["rate"]})
