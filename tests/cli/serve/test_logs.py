import json
import logging
import os
import sys
from dataclasses import replace
from random import Random

import pytest
from argon2 import PasswordHasher
from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError

from rushdeck.cli.serve import logs
from rushdeck.features.deals.tables import deal_pool
from rushdeck.features.players.model.secrets import new_code, new_read_token, new_service_key
from rushdeck.infra.common.identifiers import new_seed, new_token
from tests.support.scenes import read_token, service_key

FORMATTERS = [logs.JsonFormatter(), logs.TextFormatter()]


def record(message, **more):
    return logging.makeLogRecord({"msg": message, "levelname": "ERROR", "created": 0, **more})


def test_a_json_line_has_the_time_level_message_and_extra_fields():
    line = logs.JsonFormatter().format(record("It broke.", name="here", process=7, race="abc"))
    assert json.loads(line) == {
        "time": "1970-01-01T00:00:00.000Z",
        "level": "error",
        "message": "It broke.",
        "logger": "here",
        "pid": 7,
        "race": "abc",
    }


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_text_cannot_forge_a_line_or_steer_a_terminal(formatter):
    assert formatter.format(record("a\nb\x1b[2J\u202e", address="c\rd")).isprintable()


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_secrets_are_masked_in_messages_and_in_exceptions(formatter):
    password_hash = PasswordHasher(1, 8, 1).hash("x")
    secrets = [new_token(Random(1)), new_seed(Random(2)), password_hash, "hunter2"]
    words = "{} {} {} postgresql://ada:{}@host/db".format(*secrets)
    try:
        raise RuntimeError("later") from KeyError(words)
    except RuntimeError:
        line = formatter.format(record(words, exc_info=sys.exc_info()))
    assert [secret for secret in secrets if secret[-7:] in line] == []
    assert line.count("*** *** *** postgresql://***@host/db") == 2
    assert "RuntimeError: later" in line


@pytest.mark.parametrize("make", [new_code, new_read_token, new_service_key])
def test_codes_and_keys_are_masked(make):
    line = logs.JsonFormatter().format(record(f"Got {make(Random(1))}."))
    assert json.loads(line)["message"] == "Got ***."


async def test_no_credential_is_logged_in_the_first_place(sqlite_server, caplog):
    caplog.set_level(logging.DEBUG, "rushdeck")
    server, key = sqlite_server, await service_key(sqlite_server)
    made = await server.post("/service/players", key, external_id="7", name="Ada")
    ada = replace(key, token=made["token"])
    reader, race = await read_token(server, ada), await server.race([ada])
    codes = [
        (await server.post(f"/me/{it}", ada))["code"] for it in ("sign-in-codes", "recovery-code")
    ]
    secrets = [key.token, ada.token, reader.token, *codes]
    for secret in secrets:
        holder = replace(key, token=secret)
        await server.request("GET", f"/races/{secret}", holder, params={"code": secret})
        await server.request("POST", "/tokens", holder, json={"code": secret})
        socket = await server.connect(race)
        await socket.send("hello", token=secret)
        await socket.next("state", "error")
    logged = str([vars(line) for line in caplog.records if line.name.startswith("rushdeck")])
    assert "/service/players" in logged
    assert [secret for secret in secrets if secret in logged] == []


async def test_a_row_that_the_database_refused_is_not_quoted(db):
    row = {"variant": "thieves-rush", "seed": "a chosen seed", "solution": None}
    with pytest.raises(IntegrityError) as caught:
        await db.write(lambda conn: conn.execute(insert(deal_pool), row))
    line = logs.JsonFormatter().format(record("", exc_info=(caught.type, caught.value, caught.tb)))
    assert "solution" in line
    assert "a chosen seed" not in line


def test_a_log_that_nobody_reads_drops_lines_and_then_says_so(monkeypatch):
    monkeypatch.setattr(logs, "MAX_QUEUED_LINES", 10)
    reading, writing = os.pipe()
    handler = logs.BackgroundHandler(writing)
    with open(reading) as pipe:
        for _ in range(1000):  # Far more than a pipe holds.
            handler.emit(record("x" * 10_000))
        kept = 0
        while "dropped" not in (line := pipe.readline()):
            kept += line.startswith("x")
            handler.emit(record("later"))
        handler.emit(record("last"))
        handler.close()
    os.close(writing)
    assert 10 <= kept < 200
    assert line.startswith("The log was not being read")


def test_logging_is_left_as_it_was_found():
    root, ours = logging.getLogger(), logging.getLogger("rushdeck")
    before = root.level, ours.level, list(root.handlers)
    with logs.logging_to_stderr("json", "error"):
        assert not ours.isEnabledFor(logging.WARNING)
    assert (root.level, ours.level, root.handlers) == before
