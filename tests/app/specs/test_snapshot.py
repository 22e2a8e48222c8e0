"""A client written against the committed specifications must keep working."""

import json
import shutil

import msgspec
import pytest

from rushdeck import protocol
from tests.release import snapshot
from tests.release.compatibility import breaking_changes

COMMITTED = {name: snapshot.committed(name) for name in snapshot.NAMES}
GONE = object()
SCHEMAS = ("components", "schemas")
GET_RACE = ("paths", "/api/v1/races/{race_id}", "get")
LIST_RACES = ("paths", "/api/v1/races", "get")
ADD_BOT = ("paths", "/api/v1/races/{race_id}/bots", "post")
TEXT = {"type": "string"}


def field(struct, name, *more):
    return (*SCHEMAS, struct, "properties", name, *more)


def changes_after(name, path, value):
    old = COMMITTED[name]
    holder = new = msgspec.json.decode(msgspec.json.encode(old))  # A quick deep copy.
    for step in path[:-1]:
        holder = holder[step]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value(holder[path[-1]]) if callable(value) else value
    assert new != old
    return breaking_changes(old, new)


@pytest.mark.parametrize("name", snapshot.NAMES)
def test_nothing_breaks_a_client_of_the_snapshot(name):
    assert breaking_changes(snapshot.committed(name), snapshot.current(name)) == []


@pytest.mark.parametrize("name", snapshot.NAMES)
def test_the_snapshot_has_every_addition_so_that_it_is_guarded_too(name):
    is_current = snapshot.committed(name) == snapshot.current(name)
    assert is_current, "Run scripts/snapshot-specs, and commit docs/specs/."


@pytest.mark.parametrize(
    ("name", "path", "value", "report"),
    [
        ("openapi", GET_RACE, GONE, "it is gone"),
        ("openapi", (*GET_RACE, "operationId"), "fetch", "operationId"),
        ("openapi", (*GET_RACE, "security"), [{"token": []}], "now needs a token"),
        ("openapi", (*GET_RACE, "requestBody"), {"required": True}, "now needs a body"),
        ("openapi", (*GET_RACE, "responses", "200"), GONE, "answer 200 is gone"),
        ("openapi", (*GET_RACE, "responses", "202"), {"description": ""}, "answer 202 is new"),
        ("openapi", (*GET_RACE, "responses", "200", "content"), {}, "no longer application/json"),
        ("openapi", (*LIST_RACES, "parameters", 0), GONE, "query.limit is gone"),
        ("openapi", (*LIST_RACES, "parameters", 0, "in"), "header", "query.limit is gone"),
        ("openapi", (*LIST_RACES, "responses", "429", "headers"), GONE, "lost its Retry-After"),
        ("openapi", (*ADD_BOT, "requestBody", "required"), True, "now needs a body"),
        ("openapi", ("components", "securitySchemes", "token", "scheme"), "basic", "another way"),
        ("openapi", (*SCHEMAS, "NewRace", "additionalProperties"), False, "additionalProperties"),
        ("openapi", field("NewRace", "seats", "multipleOf"), 2, "seats has another multipleOf"),
        ("openapi", field("Player", "bot", "default"), True, "bot has another default"),
        ("openapi", (*LIST_RACES, "parameters", 0, "required"), True, "limit is now required"),
        ("openapi", field("Seat", "rank"), GONE, "seats[].rank is gone"),
        ("openapi", field("Seat", "n"), TEXT, "seats[].n can now be string"),
        ("openapi", field("Race", "id"), {"anyOf": [TEXT, {"type": "null"}]}, "can now be null"),
        ("openapi", field("Race", "status", "enum"), lambda e: [*e, "paused"], "other values"),
        ("openapi", field("Race", "created_at"), TEXT, "another format"),
        ("openapi", field("Event", "move"), GONE, "events[].move is gone"),
        ("openapi", (*SCHEMAS, "Player", "required"), ["id"], "name is no longer always there"),
        ("openapi", (*SCHEMAS, "NewRace", "required"), ["variant", "seats"], "now required"),
        ("openapi", field("NewRace", "seats", "maximum"), 50, "seats has another maximum"),
        ("openapi", field("NewRace", "seats", "minimum"), 2, "seats has another minimum"),
        ("openapi", field("NewRace", "open", "default"), True, "open has another default"),
        ("openapi", field("NewRace", "seed", "anyOf"), [TEXT], "seed can no longer be null"),
        ("openapi", field("NewBot", "strength", "enum"), ["easy"], "strength has other values"),
        ("openapi", ("x-error-codes", "sealed"), GONE, "error code sealed is gone"),
        ("openapi", ("x-error-codes", "sealed", "status"), 404, "another status"),
        ("asyncapi", ("channels", "race", "address"), "/ws", "/ws is gone"),
        ("asyncapi", ("operations", "from_client", "messages", 1), GONE, "message ready is gone"),
        ("asyncapi", field("Board", "legal"), GONE, "ack.board.legal is gone"),
        ("asyncapi", (*SCHEMAS, "Hello", "required"), ["type", "token"], "token is now required"),
        ("asyncapi", ("x-close-codes", "4409", "reconnect"), True, "another reconnect"),
    ],
)
def test_a_change_that_breaks_a_client_is_reported(name, path, value, report):
    assert report in "\n".join(changes_after(name, path, value))


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("openapi", ("paths", "/api/v1/news"), {"get": {}}),
        ("openapi", (*GET_RACE, "summary"), "Other words."),
        ("openapi", (*GET_RACE, "responses", "410"), {"description": ""}),
        ("openapi", field("Race", "motto"), TEXT),
        ("openapi", field("Race", "seed"), TEXT),
        ("openapi", field("NewRace", "motto"), TEXT),
        ("openapi", field("NewRace", "seats", "maximum"), 200),
        ("openapi", field("NewBot", "strength", "enum"), lambda e: [*e, "expert"]),
        ("openapi", ("x-error-codes", "newer"), {"status": 409}),
        ("asyncapi", field("Ack", "motto"), TEXT),
        ("asyncapi", ("x-close-codes", "4999"), {"reconnect": True}),
    ],
)
def test_an_addition_is_not(name, path, value):
    assert changes_after(name, path, value) == []


def test_a_field_renamed_in_a_real_struct_is_reported(monkeypatch):
    class Player(msgspec.Struct):
        id: str
        nickname: str
        bot: bool = False

    monkeypatch.setitem(protocol.Seat.__annotations__, "player", Player)
    changes = breaking_changes(snapshot.committed("asyncapi"), snapshot.current("asyncapi"))
    assert "state.race.seats[].player.name is gone" in changes


def test_the_snapshot_cannot_be_updated_past_a_break(tmp_path):
    folder = shutil.copytree(snapshot.FOLDER, tmp_path / "specs")
    older = snapshot.committed("openapi")
    older["paths"]["/api/v1/old"] = {"get": {}}
    (folder / "openapi.json").write_text(json.dumps(older))
    assert snapshot.update(folder) == ["GET /api/v1/old: it is gone"]
    assert snapshot.committed("openapi", folder) == older

    del older["paths"]["/api/v1/old"], older["paths"]["/api/v1/variants"]
    (folder / "openapi.json").write_text(json.dumps(older))
    assert snapshot.update(folder) == []
    assert snapshot.committed("openapi", folder) == snapshot.current("openapi")
