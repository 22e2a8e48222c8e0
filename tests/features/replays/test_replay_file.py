import gzip
import json
from contextlib import suppress
from itertools import chain, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rushdeck.features.replays.model import replay_file
from rushdeck.features.replays.model.replay_file import UnreadableReplay, read_replays
from rushdeck.features.replays.model.verify import Fault, verify_replay
from tests.support.replays import as_struct, replay_of, seat_playing

REPLAY = replay_of(seat_playing(0, 'Zoë "}] \\', ["d", "d"], rank=1, ending="resign"))
COMPACT = json.dumps(REPLAY, ensure_ascii=False, separators=(",", ":"))
INDENTED = json.dumps(REPLAY, ensure_ascii=False, indent=4)
CRLF = INDENTED.replace("\n", "\r\n") + "\r\n"


def read(raw, chunk_bytes=2**16):
    return list(read_replays(raw[i : i + chunk_bytes] for i in range(0, len(raw), chunk_bytes)))


SAVED_FORMS = {
    "as served": COMPACT.encode(),
    "indented": INDENTED.encode(),
    "CRLF": CRLF.encode(),
    "with a BOM": CRLF.encode("utf-8-sig"),
    "UTF-16 from PowerShell": CRLF.encode("utf-16"),
    "UTF-16 with no BOM": CRLF.encode("utf-16-be"),
    "UTF-32": CRLF.encode("utf-32"),
    "Windows-1252": CRLF.encode("cp1252"),
    "keys sorted": json.dumps(REPLAY, sort_keys=True).encode(),
    "escaped": json.dumps(REPLAY).replace(">", "\\u003e").encode(),
    "numbers with a point": json.dumps(json.loads(COMPACT, parse_int=float)).encode(),
    "blank lines around": f"\n\n\t{COMPACT}\n\n".encode(),
    "in an array": f"[\n{INDENTED}\n]\n".encode(),
    "with a newer field": json.dumps(REPLAY | {"later": [{}]}).encode(),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("chunk_bytes", [1, 7, 2**16])
def test_every_way_of_saving_gives_the_same_replay(form, chunk_bytes):
    assert read(SAVED_FORMS[form], chunk_bytes) == [as_struct(REPLAY)]


@pytest.mark.parametrize(
    "text",
    [f"{COMPACT}\n" * 3, CRLF * 3, f"\ufeff{CRLF}" * 3, json.dumps([REPLAY] * 3)],
    ids=["NDJSON", "through jq", "files joined", "array"],
)
@pytest.mark.parametrize("chunk_bytes", [1, 2**16])
def test_a_file_may_hold_many(text, chunk_bytes):
    assert read(text.encode(), chunk_bytes) == [as_struct(REPLAY)] * 3


@pytest.mark.parametrize("seed", ["null", "1", "true"])
def test_a_seed_that_looks_like_another_type_stays_text(seed):
    assert read(json.dumps(REPLAY | {"seed": seed}).encode())[0].seed == seed


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("seed", ["é", "“£5” — ¿qué?", "é <meta charset=cp1252>"])
def test_a_seed_keeps_its_accents_however_far_into_the_file(seed, encoding):
    replay = {"later": ["padding"] * 50_000} | REPLAY | {"seed": seed}
    assert read(json.dumps(replay, ensure_ascii=False).encode(encoding))[0].seed == seed


def test_replays_come_before_the_file_has_ended():
    endless = repeat(f"{COMPACT}\n".encode())
    assert next(read_replays(endless)) == as_struct(REPLAY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_off_anywhere_says_so(encoding):
    raw = COMPACT.encode(encoding)
    for length in range(5, len(raw), 13):
        with pytest.raises(UnreadableReplay, match="cut off"):
            read(raw[:length])


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"[]", "empty"),
        (b"<!doctype html>", "has '<!doctype html>' at the start"),
        (b"[" * 5000, "A replay is a JSON object"),
        (b'{"race":' * 5000, "nested over 16 deep"),
        (b'{"race":' * 17 + b"1" + b"}" * 17, "nested over 16 deep"),
        (json.dumps(REPLAY | {"seed": "x" * 70_000}).encode(), "string far longer"),
        (gzip.compress(COMPACT.encode()), "packed with gzip"),
        (b'{"error": {"code": "sealed", "message": "Not yet."}}', "server's refusal: Not yet."),
        (b'{"type":"account","account":{}}\n', "account's own data"),
        (json.dumps(REPLAY["race"]).encode(), "not a replay"),
        (COMPACT.replace('"n":1', '"n":1.5').encode(), r"\$.seats\[0\].events\[0\].n"),
        (COMPACT.replace('"n":1', '"n":' + "9" * 5000).encode(), "not a replay"),
        (COMPACT.replace('"n":1,', '"n":1').encode(), "not valid JSON"),
        (f"{COMPACT}\n{COMPACT[:99]}".encode(), "cut off"),
        (f"[{COMPACT}".encode(), "cut off"),
        (f"]{COMPACT}[".encode(), "stray bracket"),
        (f"{COMPACT}[{COMPACT}]".encode(), "stray bracket"),
        (f"{COMPACT}[]".encode(), "stray bracket"),
        (f"{COMPACT}\n{{}}".encode(), "Replay 2 of the file is not a replay"),
        (f"{COMPACT} junk".encode(), "'junk' after replay 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_replay_is_refused_with_the_cause(raw, cause):
    with pytest.raises(UnreadableReplay, match=cause):
        read(raw)


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [
        (b"", b" ", "at most 1 MiB"),
        (b'{"a":[', b"1,", "at most 1 MiB"),
        (b'{"a":"', b"x", "string far longer"),
        (b'{"a":[', b"{},", "more parts"),
        (b"", b"\0", "A replay is a JSON object"),
    ],
)
def test_an_endless_file_is_refused_at_a_limit(start, filler, cause, monkeypatch):
    monkeypatch.setattr(replay_file, "MAX_REPLAY_BYTES", 2**20)
    monkeypatch.setattr(replay_file, "MAX_OBJECTS", 10_000)
    with pytest.raises(UnreadableReplay, match=cause):
        list(read_replays(chain([start], repeat(filler * 4096))))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(COMPACT)), st.integers(0, 8), st.binary(max_size=8))
def test_damage_ends_in_a_verdict_and_never_in_a_crash(at, removed, inserted):
    raw = COMPACT.encode()
    with suppress(UnreadableReplay, Fault):
        (replay,) = read(raw[:at] + inserted + raw[at + removed :])
        verify_replay(replay)
        assert replay.race.seats[0].status == "resigned"
