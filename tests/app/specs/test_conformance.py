"""schemathesis sends what the OpenAPI document allows and what it forbids, and judges the answers.

Made-up ids would only ever get a 404, so some requests are pointed at real races and players.
"""

import asyncio
import itertools
import json

import requests
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from rushdeck.app.route_table import OPERATIONS
from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import DAY_S, VARIANT, attempt, stock
from tests.support.deals import stock_pool
from tests.support.moderation import new_moderator, plant_evidence
from tests.support.scenes import service_key
from tests.support.schemas import validator_of
from tests.support.server import START
from tests.support.tournaments import WINDOW, Event

EXAMPLES_PER_ROUTE = 15
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
PASSWORD = "correct horse battery"
SPOILERS = (
    "kick",
    "cancel_race",
    "start_race",
    "leave_race",
    "resign",
    "remove_commentator",
    "end_round",
    "withdraw_from_tournament",
    "kick_entrant",
    "cancel_tournament",
    "set_role",
    "remove_member",
    "leave_club",
    "revoke_token",
    "set_password",
    "delete_account",
    "rename_player",
    "create_ban",
)
"""Each spoils the scene for other routes, so they come last, in this order."""


async def test_no_request_gets_a_5xx_or_an_answer_that_breaks_the_document(
    sqlite_url, start_server
):
    server = await start_server(sqlite_url, limits=Limits().without_rates())
    document = (await server.http.get("/openapi.json")).json()
    token, real_values = await set_the_scene(server)
    key = await service_key(server)
    with requests.Session() as session:
        session.trust_env = False
        prober = Prober(document, server.url, session, token, real_values)
        prober.other_tokens["sign_in_external_user"] = key.token
        moderator = await new_moderator(server)
        prober.other_tokens |= {o.name: moderator.token for o in OPERATIONS if o.for_moderators}
        await asyncio.to_thread(prober.probe_every_route)
    everything = {o["operationId"] for path in document["paths"].values() for o in path.values()}
    assert everything - prober.succeeded == set()


async def set_the_scene(server):
    ada, bo = await server.guests(2)
    await stock(server, copies=10)
    await stock_pool(server.db, "thieves-rush", copies=10)
    finished = await attempt(server, ada, cards=3)
    await server.pass_time(DAY_S)
    deserted = await server.race([ada, bo])
    await server.post(f"/races/{deserted['id']}/resign", ada)
    await server.pass_time(120)
    races = [
        finished,
        deserted,
        await server.lobby([bo], seats=2, invite=[ada.id]),
        await server.lobby([ada], seats=100),
        await server.race([ada], listed=True),
        await server.lobby([ada, bo], seats=4),
        await server.lobby([bo], seats=2),
    ]
    await server.request("PUT", "/me/password", bo, json={"password": PASSWORD})
    await server.request("PATCH", "/me", bo, json={"name": "Bo"})
    await server.request("PUT", "/me/password", ada, json={"password": PASSWORD})
    await server.post("/tokens", name=ada.name, password=PASSWORD)
    club = await server.post("/clubs", ada, name="Night Owls")
    await server.post(f"/clubs/{club['id']}/join", bo, invite_code=club["invite_code"])
    tournaments = await hold_tournaments(server, ada, bo)
    tokens = (await server.get("/me/tokens", ada))["tokens"]
    await plant_evidence(server, finished)
    report = await server.post("/reports", ada, player=bo.id, reason="Rude.")
    return ada.token, {
        "report_id": [report["id"]],
        "race_id": [race["id"] for race in races],
        "player_id": [ada.id, bo.id],
        "club_id": [club["id"]],
        "tournament_id": tournaments,
        "round": [1],
        "token_id": [token["id"] for token in tokens if not token["current"]],
        "variant": [VARIANT],
        "day": ["today", str(START.date())],
        "week": ["current"],
        "month": ["current"],
        "seat": [0],
        "n": [1],
    }


async def hold_tournaments(server, ada, bo):
    """Ada's, after a round that Bo played; hers with nobody in it; and Bo's, which she comments."""
    played = await Event.make(server, [WINDOW] * 2, organiser=ada)
    for name, player in (("Ada", ada), ("Bo", bo)):
        played.players[name] = player
        await played.join(name)
    await played.play_round(1, {"Ada": 1, "Bo": 2})
    empty = await Event.make(server, [WINDOW], organiser=ada)
    commented = await Event.make(server, [WINDOW], ["Cy"], organiser=bo)
    await server.request("PUT", f"{commented.path}/commentators/{ada.id}", bo)
    await commented.do("start")
    await commented.attempt("Cy", 1)
    return [played.id, empty.id, commented.id]


class Prober:
    def __init__(self, document, url, session, token, real_values):
        self.succeeded = set()
        self._document, self._url, self._session = document, url, session
        self._token = token
        self.other_tokens = {}
        """By operation, for those that the player's token does not open."""
        self._real_values = real_values

    def probe_every_route(self):
        schema = schemathesis.openapi.from_dict(self._document)
        operations = [found.ok() for found in schema.get_all_operations()]
        place = {name: index for index, name in enumerate(SPOILERS)} | {"decline": -2}
        operations.sort(key=lambda o: place.get(o.definition.raw["operationId"], -1))
        for operation in operations:
            self._send_examples(operation)
            self._send_generated(operation)

    def _signed(self, operation):
        token = self.other_tokens.get(operation.definition.raw["operationId"], self._token)
        return {"Authorization": f"Bearer {token}"}

    def _real_paths(self, operation):
        names = [parameter.name for parameter in operation.path_parameters]
        choices = itertools.product(*(self._real_values[name] for name in names))
        return [dict(zip(names, values, strict=True)) for values in choices]

    def _send_examples(self, operation):
        described = operation.definition.raw
        options = {}
        if "requestBody" in described:
            body = described["requestBody"]["content"]["application/json"]["example"]
            fitting = {"sign_in": {"name": "Bo"}, "set_password": {"current_password": PASSWORD}}
            fitting["create_recovery_code"] = fitting["set_password"]
            fitting["sign_in_external_user"] = {"name": "Visitor"}
            fitting["invite"] = {"players": self._real_values["player_id"][1:]}
            for name in (
                "admit_entrant",
                "kick_entrant",
                "strike_result",
                "create_ban",
                "rename_player",
            ):
                fitting[name] = {"player": self._real_values["player_id"][1]}
            fitting["create_report"] = fitting["create_ban"] | {"race_id": None}
            fitting["create_strike"] = {"race_id": self._real_values["race_id"][0]}
            body = body | fitting.get(described["operationId"], {})
            options = {"body": body, "media_type": "application/json"}
        for path in self._real_paths(operation):
            self._send(operation.Case(path_parameters=path, **options), self._signed(operation))

    def _send_generated(self, operation):
        modes = schemathesis.GenerationMode
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes)

        @settings(max_examples=EXAMPLES_PER_ROUTE, phases=[Phase.generate])
        @given(
            cases,
            st.sampled_from([None, *self._real_paths(operation)]),
            st.sampled_from([self._signed(operation)] * 2 + [{}]),
        )
        def send(case, real_path, headers):
            case.path_parameters = real_path or case.path_parameters
            self._send(case, headers)

        send()

    def _send(self, case, headers):
        response = case.call(base_url=self._url, session=self._session, headers=headers)
        case.validate_response(response, checks=CHECKS)
        described = case.operation.definition.raw
        promised = described["responses"][str(response.status_code)]
        if response.status_code >= 400:
            assert response.json()["error"]["code"] in promised["x-error-codes"], case
            return
        self.succeeded.add(described["operationId"])
        for content in promised.get("content", {}).values():
            for line in response.content.splitlines() if "x-item-schema" in content else ():
                validator_of(content["x-item-schema"], self._document).validate(json.loads(line))
