"""Whatever a viewer was told was true, was already durable, and was theirs to know.

Each part of a message that may name a card or a move is checked and then struck out. What is left
must name none, so a new field that leaks is caught without being known here.
"""

import re

import msgspec

from rushdeck.features.races.model.ranking import ranks
from tests.simulation.truth import require

_CARD = re.compile(rb"\b[A2-9TJQK][CDHS]\b")
_MOVE = re.compile(rb'"[dru]"|\b(?:w|t\d)>[ft]')


class Disclosure:
    """One viewer's messages about one race, at a moment when `facts` were durable."""

    def __init__(self, truth, facts, player):
        self._truth, self._facts = truth, facts
        self._own = facts.seat_of.get(player.id) if facts and player else None

    def check(self, frame):
        message = msgspec.json.decode(frame)
        if "commitment" in message and "status" in message:
            message = {"race": message}
        if "race" in message:
            self._check_race(message["race"], is_replay="seats" in message)
        if message.get("type") == "ack":
            self._check_event(self._own, message, "An ack")
        if message.get("board"):
            self._check_board(self._own, message.get("state_n", message["n"]), message)
        for event in message.get("events", ()):
            self._check_progress(event)
        for view in message.get("boards") or ():
            require(self._truth.is_open, "Leak: others' boards in a race that is not open.")
            self._check_board(view["seat"], view["n"], view)
        for log in message.get("seats", ()):
            self._check_log(log)
        if not (self._facts and self._facts.unsealed):
            self._check_remainder(message)

    def _game(self, number, n, what):
        facts = self._facts
        has_started = facts and facts.status in ("running", "finished")
        require(has_started and number in facts.stored, f"Leak: {what} came with no game for it.")
        require(n <= facts.stored[number], f"{what} came before event {n} was committed.")
        return self._truth.seats[number].games[n]

    def _check_event(self, number, event, what):
        n = event["n"]
        game, move = self._game(number, n, what), self._truth.seats[number].moves[n]
        stored = {"move": move, "at_ms": game.at_ms, "status": game.status}
        told = {key: event.get(key, value) for key, value in stored.items()}
        require(told == stored, f"{what} differs from the log:", told, stored)
        event.pop("move", None)
        return game

    def _check_progress(self, event):
        is_shown = event.get("move") or event.get("board")
        require(self._truth.is_open or not is_shown, "Leak: a rival's move or board.", event)
        game = self._check_event(event["seat"], event, "News")
        require(event["foundation"] == game.foundation, "News has the wrong score.", event)
        if is_shown:
            self._check_board(event["seat"], event["n"], event)

    def _check_board(self, number, n, holder):
        board, position = holder["board"], self._game(number, n, "A board").position
        visible = {
            "tableau": [{"down": len(down), "up": list(up)} for down, up in position.tableau],
            "foundations": list(position.foundations),
            "waste": list(position.waste),
            "stock": len(position.stock),
        }
        told = {key: board.pop(key) for key in visible}
        require(told == visible, f"Leak or error: not what is face up after event {n}:", told)
        del board["legal"]
        if board.pop("finish"):
            is_hidden = position.stock or any(down for down, _ in position.tableau)
            require(not is_hidden, "Leak: a finishing line while cards are hidden.")

    def _check_race(self, race, is_replay):
        if race["status"] not in ("running", "finished"):
            return
        games = [self._game(seat["seat"], seat["n"], "A standing") for seat in race["seats"]]
        struck = {seat["seat"] for seat in race["seats"] if seat["struck"] and not is_replay}
        places = ranks(games, [seat["seat"] in struck for seat in race["seats"]])
        for seat, game, rank in zip(race["seats"], games, places, strict=True):
            told = seat["status"], seat["foundation"], seat["time_ms"], seat["rank"]
            rebuilt = game.status, game.foundation, game.time_ms, rank
            require(told == rebuilt, "Live standings differ from rebuilt ones:", told, rebuilt)
        if race["status"] == "finished" and struck == self._facts.struck:
            told = {seat["seat"]: seat["rank"] for seat in race["seats"]}
            require(told == self._facts.ranks, "A result was told that is not the stored one.")

    def _check_log(self, log):
        is_own = log["seat"] == self._own and self._facts.status == "finished"
        require(self._facts.unsealed or is_own, "Leak: a sealed replay.")
        for event in log["events"]:
            self._check_event(log["seat"], event, "A replay")

    def _check_remainder(self, message):
        if message.get("code") == "malformed_move":
            del message["message"]  # It gives examples.
        check_names_no_card(msgspec.json.encode(message), self._truth.seed)


def check_names_no_card(text, *seeds):
    require(not _CARD.search(text), "Leak: a card.", text)
    require(not _MOVE.search(text), "Leak: a move.", text)
    for seed in seeds:
        require(not re.search(rf"{seed}(?!\d)", text.decode()), "Leak: the seed.", text)
