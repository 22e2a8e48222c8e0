"""Dailies and matchmade races with the result that a test wants, played on a real server."""

from itertools import combinations
from random import Random

from sqlalchemy import insert, select

from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.features.daily.store import attempt_today, make_daily
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.players.store.players import NewToken, add_player
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races
from rushdeck.features.ratings import model as ratings
from rushdeck.features.ratings.model import Skill
from rushdeck.features.ratings.tables import rating_steps
from rushdeck.infra.common.days import day_of
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.common.times import ClockReading
from rushdeck.protocol import Player
from tests.support.deals import stock_pool

VARIANT = "double-gold-rush"
DAILY = f"/daily/{VARIANT}"
BOARDS = f"/leaderboards/{VARIANT}"
DAY_S = 86_400
COUNTDOWN_S = 3


async def stock(server, copies=3):
    await stock_pool(server.db, VARIANT, copies)


async def solution(server, race):
    query = select(races.c.solution).where(races.c.id == race["id"])
    return (await server.db.read(lambda conn: conn.scalar(query))).split()


async def play(server, race, who, cards):
    """Follow the winning line until so many cards are placed, and resign unless that is all."""
    line = await solution(server, race)
    placing = [n for n, move in enumerate(line, 1) if move.endswith(">f")]
    if cards:
        socket = await server.socket(race, who)
        await socket.play(line[: placing[cards - 1]])
        await socket.raw.close()
    await server.post(f"/races/{race['id']}/resign", who)


async def attempt(server, who, cards=0, seconds=100):
    """A whole attempt at today's challenge. Any cards are placed `seconds` after its start."""
    race = await server.post(f"{DAILY}/today/attempt", who)
    await server.pass_time(COUNTDOWN_S + seconds)
    await play(server, race, who, cards)
    return await server.get(f"/races/{race['id']}")


async def rated_guest(server, rating):
    guest = await server.sign_up()
    skill = Skill(25 + (rating - 1500) / 25, 3, races=20)
    step = {"player_id": guest.id, "variant": VARIANT, "turn": 0, "race_id": "", "at": 0}
    await server.db.write(lambda c: c.execute(insert(rating_steps), step | skill._asdict()).close())
    return guest


async def seek(server, who, **wanted):
    return await server.post("/matchmaking", who, **{"variant": VARIANT, **wanted})


async def paired(server, first, second):
    """A matchmade race of these two that is running. They wait as long as their ratings need."""
    await seek(server, first)
    while (race := await seek(server, second))["starts_at"] is None:
        await seek(server, first)
        await server.pass_time(10)
    await server.pass_time(COUNTDOWN_S + 1)
    for who in (first, second):  # Or it would not be rated.
        await server.get(f"/races/{race['id']}/board", who)
    return race


async def duel(server, winner, loser):
    race = await paired(server, winner, loser)
    await play(server, race, winner, 1)
    await play(server, race, loser, 0)
    return await server.get(f"/races/{race['id']}")


async def rating(server, who):
    return (await standing(server, who))["rating"]


async def standing(server, who):
    profile = await server.get(f"/players/{who.id}")
    return next(part for part in profile["variants"] if part["variant"] == VARIANT)


async def names(server, path, **params):
    board = await server.get(path, **params)
    assert board["total"] == len(board["entries"])
    return [entry["player"]["name"] for entry in board["entries"]]


def enter_results(conn, outcomes, now, first=0):
    """Ended attempts of new players, by the store's own path but with no moves.

    Each outcome is cards, time and whether it is flagged. Returns the players' ids.
    """
    random = Random(f"{now} {first}")
    make_daily(conn, VARIANT, day_of(now))
    ids, editor = [], RaceEditor(END_STEPS, lambda: ClockReading(now, 0))
    for number, outcome in enumerate(outcomes, first):
        player = Player(new_id(random), f"Entrant {number}")
        add_player(conn, player, NewToken(new_id(random), new_id(random)), now)
        origin = Origin(f"host {number}", None)
        made, _ = attempt_today(conn, editor, VARIANT, player, origin, new_id(random), lambda: now)
        with editor.editing(conn, made.id, made.starts_at) as race:
            seat = race.seats[0]
            seat.foundation, seat.time_ms, seat.flagged = outcome
            lifecycle.resign(race, player.id, race.starts_at)
        ids.append(player.id)
    return ids


async def every_page(server, path, key="entries", who=None, **params):
    rows = []
    while True:
        page = await server.get(path, who, **params)
        rows += page[key]
        if page["next"] is None:
            return rows
        params["cursor"] = page["next"]


async def establish(server, players):
    """Rounds of rated races in which the earlier of each two wins, until none is provisional."""
    played = 0
    while played < ratings.PROVISIONAL_RACES:
        for winner, loser in combinations(players, 2):
            assert (await duel(server, winner, loser))["rated"]
        played += len(players) - 1
        await server.pass_time(DAY_S / 2)
