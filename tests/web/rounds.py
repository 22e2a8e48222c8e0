"""Steps for the tests of tournaments."""

from tests.support import competition
from tests.support.api import eventually
from tests.web.deals import winning_line
from tests.web.steps import shown_race

MARKUP = "<img src=x> & co"


async def tournament(site, organiser, entrants, rounds, **settings):
    """Its path in the API, and its page."""
    settings = {"name": MARKUP, "variant": competition.VARIANT, "rounds": rounds, **settings}
    id = (await site.post("/tournaments", organiser, **settings))["id"]
    for who in entrants:
        await site.post(f"/tournaments/{id}/join", who)
    return f"/tournaments/{id}", f"tournament/{id}"


def moves_placing(race, cards):
    line = winning_line(race)
    return line[: [n for n, move in enumerate(line, 1) if move.endswith(">f")][cards - 1]]


async def place_by_api(server, race, who, cards):
    async def is_running():
        return (await server.get(f"/races/{race['id']}"))["status"] == "running"

    await eventually(is_running)
    socket = await server.socket(race, who)
    await socket.play(moves_placing(race, cards))
    await socket.raw.close()


async def place_at_the_table(server, visitor, cards):
    await visitor.is_dealt()
    race = await server.get(f"/races/{shown_race(visitor)['id']}")
    await visitor.play(moves_placing(race, cards), visitor.drag)
    return race
