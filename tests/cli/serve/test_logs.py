import json
import logging
import os
import sys
from random import Random

import pytest
from argon2 import PasswordHasher
from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError

from rushdeck.cli.serve import logs
from rushdeck.features.deals.tables import deal_pool
from rushdeck.infra.common.identifiers import new_seed, new_token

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
