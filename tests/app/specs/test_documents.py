import gzip
import json
import re
from html import escape
from pathlib import Path
from typing import get_args

import jsonschema_rs
import msgspec
import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from rushdeck import protocol
from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.features.live.routes import socket
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import opening
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.infra.transport.uvicorn.server import HttpSettings
from rushdeck.protocol import ClientMessage, CloseCode, ErrorCode, ServerMessage
from tests.release import snapshot
from tests.support.schemas import check_message, checking_every_frame, validator_of

ROOT = Path(__file__).parents[3]
OPENAPI, ASYNCAPI = snapshot.current("openapi"), snapshot.current("asyncapi")
REFERENCE = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
ROUTES = [(operation.method, operation.path) for operation in OPERATIONS]
TAGS = {
    sender: [struct.__struct_config__.tag for struct in get_args(union)]
    for sender, union in (("client", ClientMessage), ("server", ServerMessage))
}


def described_operations():
    return [operation for methods in OPENAPI["paths"].values() for operation in methods.values()]


def test_the_openapi_document_passes_its_validator():
    assert [error.message for error in OpenAPIV31SpecValidator(OPENAPI).iter_errors()] == []


def test_the_asyncapi_document_passes_the_official_schema():
    schema = json.loads(gzip.decompress((ROOT / "tests/data/asyncapi/3.0.0.json.gz").read_bytes()))
    validator = jsonschema_rs.Draft7Validator(schema)
    assert [error.message for error in validator.iter_errors(ASYNCAPI)] == []
    assert not validator.is_valid(ASYNCAPI | {"operations": {"x": {"action": "shout"}}})


def test_every_route_is_described_with_its_parameters():
    described = [(m.upper(), path) for path, methods in OPENAPI["paths"].items() for m in methods]
    assert sorted(described) == sorted(ROUTES)
    for operation in described_operations():
        assert operation.get("summary"), operation["operationId"]
        in_path = [p for p in operation.get("parameters", []) if p["in"] == "path"]
        assert all(parameter["description"] for parameter in in_path), operation["operationId"]


def test_every_field_and_parameter_has_a_description():
    """Write a docstring under the field, as those in `protocol/` have."""
    schemas = OPENAPI["components"]["schemas"] | ASYNCAPI["components"]["schemas"]
    described = {
        f"{name}.{field}": schema
        for name, struct in schemas.items()
        for field, schema in struct.get("properties", {}).items()
    } | {
        f"{operation['operationId']}?{parameter['name']}": parameter
        for operation in described_operations()
        for parameter in operation.get("parameters", [])
    }
    assert [name for name, each in described.items() if not each.get("description")] == []
    assert described["Board.pass"]["description"].startswith("Which pass")
    assert described["Tournament.organiser"]["description"] == "Who made it."
    assert described["AccountChange.name"]["description"].startswith("A new name. 2 to 24 char")


def test_error_codes_are_listed_and_a_newer_one_is_valid():
    for document, name in ((OPENAPI, "ErrorDetail"), (ASYNCAPI, "Error"), (ASYNCAPI, "Rejected")):
        code = document["components"]["schemas"][name]["properties"]["code"]
        assert code["x-extensible-enum"] == list(ErrorCode)
        validator_of(code, document).validate("newer_than_this_client")
    assert OPENAPI["components"]["schemas"]["KnownErrorCode"]["enum"] == list(ErrorCode)


@pytest.mark.parametrize(
    ("accepted", "given"),
    [
        ("*/*", "application/x-ndjson"),
        ("application/json, text/plain, */*", "application/x-ndjson"),
        ("text/plain, application/x-ndjson", "application/x-ndjson"),
        ("text/plain", "text/plain; charset=utf-8"),
    ],
)
async def test_an_export_comes_in_either_type_that_is_described(sqlite_server, accepted, given):
    described = OPENAPI["paths"]["/api/v1/me/export"]["get"]["responses"]["200"]["content"]
    assert list(described) == ["application/x-ndjson", "text/plain"]
    ada = await sqlite_server.sign_up()
    response = await sqlite_server.request("GET", "/me/export", ada, {"Accept": accepted})
    assert response.headers["Content-Type"] == given
    assert json.loads(response.text)["type"] == "account"


def test_every_error_code_is_some_routes_but_for_those_that_no_route_gives():
    responses = [r for operation in described_operations() for r in operation["responses"].values()]
    given = {code for response in responses for code in response.get("x-error-codes", ())}
    assert set(ErrorCode) - given == {"bad_message", "method_not_allowed"}
    assert set(OPENAPI["x-error-codes"]) == set(ASYNCAPI["x-error-codes"]) == set(ErrorCode)


def test_every_message_and_close_code_is_described():
    tagged = [getattr(s, "__struct_config__", None) for s in vars(protocol).values()]
    assert set(ASYNCAPI["components"]["messages"]) == {c.tag for c in tagged if c and c.tag}
    assert set(ASYNCAPI["x-close-codes"]) == {str(code.value) for code in CloseCode}
    assert ASYNCAPI["channels"]["race"]["address"] == socket.PATH


def test_every_body_and_answer_has_an_example_that_fits_its_schema():
    for operation in described_operations():
        for holder in (operation.get("requestBody", {}), *operation["responses"].values()):
            content = holder.get("content", {}).get("application/json", {"schema": {}})
            if "$ref" in content["schema"]:
                assert content["example"], f"app/specs/examples.py lacks {content['schema']}"
                validator_of(content["schema"], OPENAPI).validate(content["example"])


@pytest.mark.parametrize("sender", TAGS)
def test_every_message_has_an_example_that_fits_its_schema(sender):
    for tag in TAGS[sender]:
        check_message(ASYNCAPI["components"]["messages"][tag]["examples"][0]["payload"], sender)


def test_the_examples_show_a_real_game():
    replay, ack = EXAMPLES[protocol.Replay], EXAMPLES[protocol.Ack]
    verify_replay(replay)
    real = views.ack("d", opening(replay.variant, replay.seed).after(replay.seats[0].events[0]))
    assert msgspec.json.encode(ack) == msgspec.json.encode(real)


@pytest.mark.parametrize(
    ("message", "sender"),
    [
        ({"type": "ready"}, "server"),
        ({"type": "move", "n": 0, "move": "d"}, "client"),
        ({"type": "move", "n": 1}, "client"),
        ({"type": "ready", "undocumented": 1}, "client"),
        ({"type": "error", "code": "undocumented", "message": ""}, "server"),
    ],
)
def test_the_check_on_socket_messages_can_fail(message, sender):
    with pytest.raises(AssertionError):
        check_message(message, sender)


async def test_the_check_at_the_server_sees_both_ways_and_can_fail(sqlite_server):
    race = await sqlite_server.race([await sqlite_server.sign_up()])
    checking = checking_every_frame()
    passed = checking.__enter__()
    socket = await sqlite_server.connect(race)
    await socket.raw.send('{"type": "hello", "undocumented": 1}')
    await socket.next("state")
    with pytest.raises(AssertionError, match="A hello message breaks its schema"):
        checking.__exit__(None, None, None)
    assert [sender for _, sender in passed] == ["client", "server"]


def test_the_reference_has_a_row_for_every_route_message_and_code_and_no_other():
    routes = re.findall(r"^\| `([A-Z]+) (/[^`]*)`", REFERENCE, re.MULTILINE)
    own = [("GET", path) for path in ("/docs", "/openapi.json", "/asyncapi.json")]
    assert sorted(routes) == sorted([(m, p.removeprefix("/api/v1")) for m, p in ROUTES] + own)

    def rows_under(heading, pattern):
        section = REFERENCE.partition(f"# {heading}\n")[2].partition("\n#")[0]
        return re.findall(rf"^\| {pattern} \|", section, re.MULTILINE)

    for sender, tags in TAGS.items():
        assert rows_under(f"From the {sender}", r"`(\w+)`") == tags
    assert rows_under("Error codes", r"`(\w+)` \| (\d+)") == [
        (code.value, str(code.status)) for code in ErrorCode
    ]
    assert rows_under("Close codes", r"(\d+) \| (yes|no)") == [
        (str(code.value), "yes" if code.reconnect else "no") for code in CloseCode
    ]


def test_the_reference_gives_each_routes_token_and_body_and_each_messages_fields():
    def cells(first):
        return re.search(rf"^\| `{re.escape(first)}` \|(.*)", REFERENCE, re.MULTILINE)[1].split("|")

    def fields(struct):
        return {f.encode_name + "?" * (not f.required) for f in msgspec.structs.fields(struct)}

    for operation in (o for o in OPERATIONS if o.path.startswith("/api/v1")):
        token, takes, *_ = cells(f"{operation.method} {operation.path.removeprefix('/api/v1')}")
        word = {"required": "yes", "optional": "optional", "unused": ""}[operation.token]
        assert token.strip() == word, operation.name
        if body := operation.parameters.get("body"):
            assert set(re.findall(r"[\w?]+", takes)) == fields(body), operation.name
    for struct in (*get_args(ClientMessage), *get_args(ServerMessage)):
        listed = re.findall(r"\w+", cells(struct.__struct_config__.tag)[0])
        assert set(listed) == set(struct.__struct_encode_fields__)


async def test_a_server_gives_both_documents(sqlite_server):
    assert (await sqlite_server.http.get("/openapi.json")).json() == OPENAPI
    assert (await sqlite_server.http.get("/asyncapi.json")).json() == ASYNCAPI


async def test_the_documents_name_the_path_prefix(sqlite_url, start_server):
    server = await start_server(sqlite_url, settings=HttpSettings(root_path="/rush"))
    assert (await server.http.get("/openapi.json")).json()["servers"] == [{"url": "/rush"}]
    sockets = (await server.http.get("/asyncapi.json")).json()["servers"]
    assert sockets["tls"]["variables"]["prefix"]["default"] == "/rush"


async def test_the_page_shows_both_documents_and_needs_nothing_from_elsewhere(sqlite_server):
    response = await sqlite_server.http.get("/docs")
    page = response.text
    wanted = [f"<b>{method}</b> {escape(path)}<" for method, path in ROUTES]
    wanted += [f"<b>{tag}</b>" for tags in TAGS.values() for tag in tags]
    wanted += [f"<code>{code.value}</code>" for code in (*ErrorCode, *CloseCode)]
    assert [text for text in wanted if text not in page] == []
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "<script" not in page
    links = set(re.findall(r'(?:href|src)="([^"]*)"', page))
    anchors = {f"#{name}" for name in re.findall(r' id="([^"]*)"', page)}
    assert links - anchors == {"./", "openapi.json", "asyncapi.json", "data:,"}
