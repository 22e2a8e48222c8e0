"""Each target takes any bytes, and raises only if a parser misbehaves."""

import contextlib
import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import msgspec
from starlette.datastructures import QueryParams

from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.specs.schemas import example
from rushdeck.features.players.model.names import MAX_LENGTH, clean_name, name_key
from rushdeck.features.races.model.game import opening
from rushdeck.features.replays.model.replay_file import UnreadableReplay, read_replays
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.infra.common import days
from rushdeck.infra.common.cursors import Int32, Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.decoding import decode_body, decode_json, decode_query
from rushdeck.infra.transport.responses import refusal_response
from rushdeck.protocol import ClientMessage, ErrorCode, Refusal
from rushdeck.rules import VARIANTS, IllegalMove, MalformedMove, legal_moves, parse_move, play
from tests.support.replays import WINNING_LINE, replay_of, seat_playing

MAX_NESTING = Limits().max_nesting
TODAY = date(2026, 3, 10)


class Target(NamedTuple):
    run: Callable[[bytes], None]
    samples: list[bytes]
    """Good input, for a fuzzer to spoil."""


TARGETS: dict[str, Target] = {}


def target(*samples):
    def register(run):
        encoded = [s.encode() if isinstance(s, str) else s for s in samples]
        TARGETS[run.__name__] = Target(run, encoded)
        return run

    return register


def _shapes(parameter):
    return list(
        dict.fromkeys(
            o.parameters.get(parameter) for o in OPERATIONS if o.parameters.get(parameter)
        )
    )


@contextlib.contextmanager
def _may_refuse():
    """A refusal must blame the client, and be short and fit to send."""
    try:
        yield
    except Refusal as refusal:
        response = refusal_response(refusal)
        if not (400 <= response.status_code < 500 and len(refusal.message) < 600):
            raise


@target("d", "u", "w>f", "t3>t7x4", " T3 > t7 X1 ")
def moves(data):
    with contextlib.suppress(MalformedMove):
        move = parse_move(data.decode(errors="replace"))
        assert parse_move(move.text) == move
        for variant in VARIANTS:
            position = opening(variant, "fuzz").position
            try:
                play(position, move)
            except IllegalMove:
                assert move not in legal_moves(position)
            else:
                assert move in legal_moves(position)


_MESSAGE = msgspec.json.Decoder(ClientMessage)


@target(
    '{"type": "hello", "token": "rd_0"}',
    '{"type": "move", "n": 1, "move": "d"}',
    '{"type": "resign", "why": ["\\"]", {"a": [[[[[[[[[[[[[0]]]]]]]]]]]]]}]}',
)
def messages(data):
    with _may_refuse():
        message = decode_json(data, _MESSAGE, MAX_NESTING, ErrorCode.BAD_MESSAGE)
        assert _MESSAGE.decode(msgspec.json.encode(message)) == message
        as_written = json.loads(
            data.decode(errors="replace"),
            object_pairs_hook=lambda pairs: [value for _, value in pairs],
            parse_int=str,
            strict=False,
        )
        assert _depth(as_written) <= MAX_NESTING


def _depth(value):
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


_BODIES = [msgspec.json.Decoder(shape) for shape in _shapes("body")]


@target(*(json.dumps(example(shape)) for shape in _shapes("body")))
def bodies(data):
    for decoder in _BODIES:
        with _may_refuse():
            body = decode_body(data, decoder, MAX_NESTING)
            assert decoder.decode(msgspec.json.encode(body)) == body


_QUERIES = _shapes("query")


@target("limit=20&status=running&cursor=WzFd", "around=abc&bots=true&variant=thieves-rush")
def queries(data):
    for shape in _QUERIES:
        with _may_refuse():
            query = decode_query(QueryParams(data), shape)
            assert 1 <= getattr(query, "limit", 1) <= 200


@target(encode_cursor(7), encode_cursor(1773144000000, "a" * 20), '[-5,"abc"]')
def cursors(data):
    """Also wrapped, since a fuzzer seldom gets through base64."""
    for cursor in (data.decode(errors="replace"), urlsafe_b64encode(data).decode()):
        for shape in (tuple[Int32], tuple[Int64, Word]):
            with _may_refuse():
                key = decode_cursor(cursor, shape)
                assert abs(key[0]) < 2**63
                assert all(part.isascii() and part.isprintable() for part in key[1:])
                assert decode_cursor(encode_cursor(*key), shape) == key


@target("Ada", " Zoe\u0308  b ", "می\u200cخواهم", "👩\u200d🚀❤\ufe0f", "ǅ\u00a0ﬃ")
def names(data):
    with _may_refuse():
        name = clean_name(data.decode(errors="replace"))
        assert clean_name(name) == name
        assert len(name) <= MAX_LENGTH
        assert len(name.splitlines()) == 1
        assert "\0" not in name_key(name)


@target("today", "2026-03-09", "2026-W10", "2026-02", "0001-w1")
def periods(data):
    text = data.decode(errors="replace")
    with _may_refuse():
        assert days.parse_day(text, TODAY) <= TODAY
    for parse in (days.parse_week, days.parse_month):
        with _may_refuse():
            period = parse(text, TODAY)
            assert parse(period.name, TODAY) == period


_REPLAY = json.dumps(
    replay_of(
        seat_playing(0, "Ada", WINNING_LINE[:3], rank=1, ending="resign"),
        solution=None,
        proven=False,
    )
    | {"solution": None}
)


@target(_REPLAY, f"[{_REPLAY},\n{_REPLAY}]", _REPLAY.encode("utf-16"))
def replay_files(data):
    """How a file is cut into chunks makes no difference."""
    size = 1 + len(data) % 61
    replays = _read([data])
    assert _read(data[at : at + size] for at in range(0, len(data), size)) == replays
    for replay in replays or ():
        with contextlib.suppress(Fault):
            verify_replay(replay)


def _read(chunks):
    with contextlib.suppress(UnreadableReplay):
        return list(read_replays(chunks))
