"""Run by scripts/check-generated-client, which makes the package `generated`."""

import json

from generated import AuthenticatedClient, Client
from generated.api.accounts import export_account
from generated.api.exports import export_player
from generated.api.players import create_player
from generated.api.races import create_race, get_ready, make_move, resign
from generated.models import ErrorDetail, KnownErrorCode, NewMove, NewPlayer, NewRace, Seat

from rushdeck.testing import Server

DIRECT = {"httpx_args": {"trust_env": False}, "raise_on_unexpected_status": True}

with Server() as server:
    with Client(server.url, **DIRECT) as visitor:
        ada = create_player.sync(client=visitor, body=NewPlayer(name="Zoë"))
    with AuthenticatedClient(server.url, ada.token, **DIRECT) as client:
        settings = NewRace(variant="thieves-rush", seats=1, countdown_s=0)
        race = create_race.sync(client=client, body=settings)
        get_ready.sync(race.id, client=client)
        ack = make_move.sync(race.id, client=client, body=NewMove(n=1, move="d"))
        refused = make_move.sync(race.id, client=client, body=NewMove(n=5, move="d"))
        resign.sync(race.id, client=client)
        replays = export_player.sync(ada.player.id, client=client)
        own_data = export_account.sync(client=client)

assert len(ack.board.waste) == 1
assert refused.error.code == KnownErrorCode.OUT_OF_SEQUENCE
assert ErrorDetail.from_dict({"code": "newer", "message": ""}).code == "newer"
assert [json.loads(line)["race"]["id"] for line in replays.splitlines()] == [race.id]
assert json.loads(own_data.splitlines()[0])["account"]["player"]["name"] == "Zoë"
assert "The number of cards placed" in Seat.__doc__
print("The generated client played a game and read its exports.")
