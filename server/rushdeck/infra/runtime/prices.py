"""What work costs, in requests. One stands for one or two milliseconds of processor time.

Every request costs 1 to begin with, so these round down.
"""

EVENTS_READ_PER_UNIT = 250
CACHED_EVENTS_PER_UNIT = 2000
EVENTS_PLAYED_PER_UNIT = 50
MOVES_STORED_PER_UNIT = 10
SEATS_PER_UNIT = 50
SEATS_STORED_PER_UNIT = 5
BOARDS_PER_UNIT = 12
ROWS_PER_UNIT = 50
ENTRANTS_RANKED_PER_UNIT = 150
GAMES_SCORED_PER_UNIT = 40
CLUBS_PER_UNIT = 4
MEMBERS_RANKED_PER_UNIT = 200
BYTES_PER_UNIT = 12_000

BOT = 25
"""Planning its game in the CPU worker, and storing its moves."""
ANALYSED_SEAT = 10
LOOKUP = 10
"""A moderator's query, which may read a whole table."""
HINT = 5
"""A search in the CPU worker, of 1 ms as a rule and 15 ms at worst."""
DEAL = 25
"""Proving one for a round, in the CPU worker."""


def reading_events(count: int, *, cached: bool = False) -> int:
    return count // (CACHED_EVENTS_PER_UNIT if cached else EVENTS_READ_PER_UNIT)


def playing_events(count: int) -> int:
    """Reading them, and working out the game that they lead to."""
    return count // EVENTS_PLAYED_PER_UNIT


def storing_moves(count: int) -> int:
    return count // MOVES_STORED_PER_UNIT


def sending(size: int) -> int:
    return size // BYTES_PER_UNIT


def inviting(count: int) -> int:
    return count // SEATS_STORED_PER_UNIT


def listing_clubs(count: int) -> int:
    return count // CLUBS_PER_UNIT


def ranking(entrants: int) -> int:
    return entrants // ENTRANTS_RANKED_PER_UNIT


def scoring(games: int) -> int:
    return games // GAMES_SCORED_PER_UNIT


def ranking_members(count: int) -> int:
    return count // MEMBERS_RANKED_PER_UNIT


def describing(*, seats: int = 0, boards: int = 0, rows: int = 0) -> int:
    return seats // SEATS_PER_UNIT + boards // BOARDS_PER_UNIT + rows // ROWS_PER_UNIT
