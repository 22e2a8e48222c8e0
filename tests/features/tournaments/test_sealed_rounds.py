"""While a round is open, nobody learns more of its deal than their own game has shown them.

Every route and socket is tried, by every kind of viewer, on every race of the round. A viewer's own
boards are struck out of each answer. What is left must name no card, move or seed, so a new route
or field that leaks is caught without being known here. The one exception is the replay that a
moderator opens, after which they cannot play the round.
"""

import json
import re
from itertools import product

import pytest
from sqlalchemy import func, select

from rushdeck.app.route_table import OPERATIONS
from rushdeck.features.deals.tables import round_deals
from rushdeck.features.races.tables import races
from rushdeck.features.tournaments.model import races as round_races
from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import VARIANT, play
from tests.support.moderation import new_moderator
from tests.support.scenes import BODIES
from tests.support.tournaments import LIVE, LIVE_COUNTDOWN_S, WINDOW, WINDOW_COUNTDOWN_S, Event

CARD = r"(?<![\w-])[A2-9TJQK][CDHS](?![\w-])"
TRANSFER = r"\b(?:w|t\d)>[ft]"
WOULD_END_THE_SCENE = {
    "resign",
    "leave_race",
    "withdraw_from_tournament",
    "end_round",
    "cancel_tournament",
    "kick_entrant",
    "block_player",
}
SHOWN_ONCE_IT_IS_OVER = {
    "get_race",
    "get_replay",
    "get_replay_board",
    "get_tournament",
    "export_tournament",
    "export_account",
    "socket",
}


class Round:
    """The `leaders` follow the solution. Everybody else only draws, so a transfer is a leak."""

    @classmethod
    async def open(cls, server, round, entrants):
        self = cls()
        self.server, self.races, self.leaders, self.own_boards = server, {}, [], {}
        names = [f"Entrant {number}" for number in range(entrants)]
        self.event = await Event.make(server, [round], names, listed=True)
        self.viewers = {"nobody": None, "stranger": await server.sign_up()}
        self.viewers["organiser"] = self.event.organiser
        self.viewers["moderator"] = await new_moderator(server)
        self.viewers["former moderator"] = await new_moderator(server, revoked=True)
        self.seed = await server.db.read(lambda conn: conn.scalar(select(round_deals.c.seed)))
        await self.event.do("start")
        return self

    async def seat(self, name):
        race = await self.event.attempt(name, 1)
        self.races[race["id"]] = race
        return race

    async def lead(self, name):
        self.leaders.append(self.event[name])
        await play(self.server, await self.seat(name), self.event[name], cards=3)

    async def draw(self, name, role, *, resign):
        self.viewers[role] = who = self.event[name]
        socket = await self.server.socket(race := await self.seat(name), who)
        (ack,) = await socket.play(["d"])
        self.own_boards[role] = [_cards(socket.state["board"]), _cards(ack["board"])]
        if resign:
            await self.server.post(f"/races/{race['id']}/resign", who)

    async def leaks(self):
        """What leaked, by the name of the route and to whom."""
        return {
            (name, role): leak
            for role, who in self.viewers.items()
            async for name, text in self._answers(who)
            if (leak := self.leak_in(text, role))
        }

    def leak_in(self, text, role):
        own_boards = self.own_boards.get(role, [])
        rest = "\n".join(_without(own_boards, line) for line in text.splitlines())
        found = re.search(f"{CARD}|{TRANSFER}|{re.escape(self.seed)}", rest)
        return found and rest[max(0, found.start() - 60) : found.end()]

    async def races_on_its_deal(self):
        """A ghost or a rematch would be a way to practise it."""
        others = select(func.count()).where(races.c.seed == self.seed, races.c.round.is_(None))
        return await self.server.db.read(lambda conn: conn.scalar(others))

    async def _answers(self, who):
        for race in self.races.values():
            socket = await self.server.socket(race, who)
            yield "socket", json.dumps(socket.state)
        if who:
            yield "inbox socket", json.dumps((await self.server.inbox(who)).state)
        for name, method, path, body in self._requests():
            response = await self.server.request(method, path, who, json=body)
            assert response.status_code < 500, response.text
            yield name, response.text

    def _requests(self):
        leader = self.leaders[0].id
        parts = {
            "race_id": self.races,
            "seat": ["0", "1"],
            "n": ["5"],
            "tournament_id": [self.event.id],
            "round": ["1"],
            "player_id": [leader, self.event.organiser.id],
            "variant": [VARIANT],
            "day": ["today"],
        }
        bodies = BODIES | {
            "make_move": {"n": 9, "move": "d"},
            "admit_entrant": {"player": leader},
            "strike_result": {"player": leader, "round": 1, "struck": False},
            "start_round": {"round": 1},
        }
        for operation in OPERATIONS:
            path, name = operation.path.removeprefix("/api/v1"), operation.name
            names = re.findall(r"{(\w+)}", path)
            is_about_it = {"race_id", "tournament_id", "player_id"} & {*names}
            if operation.method == "GET" or (is_about_it and name not in WOULD_END_THE_SCENE):
                for values in product(*(parts.get(part, ["current"]) for part in names)):
                    filled = path.format(**dict(zip(names, values, strict=True)))
                    yield name, operation.method, filled, bodies.get(name)
        for race_id, seat in product(self.races, [0, 1]):
            ghost = {"variant": VARIANT, "ghost": {"race_id": race_id, "seat": seat}}
            yield "ghost", "POST", "/races", ghost


def _cards(board):
    return [board[part] for part in ("tableau", "foundations", "waste")]


def _without(own_boards, line):
    def strike_out(found):
        return None if "tableau" in found and _cards(found) in own_boards else found

    return json.dumps(json.loads(line, object_hook=strike_out)) if line[:1] == "{" else line


async def live_round(server, monkeypatch):
    """One table has finished, and at the other somebody is still playing."""
    monkeypatch.setattr(round_races, "ONE_TABLE", 2)
    monkeypatch.setattr(round_races, "SMALL_TABLE", 2)
    round = await Round.open(server, LIVE, entrants=4)
    for name in round.event.players:
        await round.seat(name)
    finished, running = [[s["player"]["name"] for s in r["seats"]] for r in round.races.values()]
    await round.event.join("Late")
    round.viewers["late entrant"] = round.event["Late"]
    await round.event.pass_time(LIVE_COUNTDOWN_S + 1)
    await round.draw(finished[1], "entrant who has finished", resign=True)
    await round.draw(running[1], "entrant who is playing", resign=False)
    listening = {
        role: [await server.socket(race, who) for race in round.races.values()]
        for role, who in round.viewers.items()
    }
    for table in (finished, running):
        await round.lead(table[0])
    for role, sockets in listening.items():
        for socket in sockets:
            await socket.next("moved", where=lambda m: m["events"][-1]["status"] == "resigned")
            assert not round.leak_in("\n".join(map(json.dumps, socket.seen)), role)
    return round


async def window_round(server, monkeypatch):
    round = await Round.open(server, WINDOW, entrants=4)
    leader, finished, playing, waiting = round.event.players
    await round.event.pass_time(WINDOW["window_s"] - 60)
    for name in (leader, finished, playing):
        await round.seat(name)
    await round.event.pass_time(WINDOW_COUNTDOWN_S + 1)
    await round.lead(leader)
    await round.draw(finished, "entrant who has finished", resign=True)
    await round.draw(playing, "entrant who is playing", resign=False)
    round.viewers["entrant who has not begun"] = round.event[waiting]
    return round


async def closed_window(server, monkeypatch):
    """Its last game goes on."""
    round = await window_round(server, monkeypatch)
    await round.event.pass_time(120)
    return round


@pytest.mark.parametrize("scene", [live_round, window_round, closed_window])
async def test_no_route_or_socket_shows_the_deal_until_the_round_is_over(
    sqlite_url, start_server, monkeypatch, scene
):
    server = await start_server(sqlite_url, limits=Limits().without_rates())
    round = await scene(server, monkeypatch)
    leaks = await round.leaks()
    # In an open window the moderator has by then begun an attempt, and so is refused.
    assert list(leaks) == ([] if scene is window_round else [("open_sealed_replay", "moderator")])
    assert await round.races_on_its_deal() == 0
    assert await round.event.statuses() == ("running", ["running"])

    await round.event.do("end-round")  # The same checks now find what they look for.
    round.viewers = {"entrant who has finished": round.viewers["entrant who has finished"]}
    assert {name for name, _ in await round.leaks()} >= SHOWN_ONCE_IT_IS_OVER
    assert await round.races_on_its_deal() > 0
