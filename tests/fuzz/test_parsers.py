import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rushdeck.features.replays.model.replay_file import read_replays
from rushdeck.features.replays.model.verify import verify_replay
from tests.fuzz import hostile
from tests.fuzz.targets import TARGETS

SCRAPS = st.one_of(
    st.binary(max_size=8),
    st.text(max_size=8).map(str.encode),
    st.sampled_from(
        [b'"', b"\\", b"[", b"]", b"{", b"}", b"[" * 3000, b"\\ud800", b"\xef\xbb\xbf"]
    ),
    st.sampled_from(hostile.TEXTS).map(lambda text: text.encode(errors="surrogatepass")),
)


@st.composite
def spliced(draw, samples):
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(SCRAPS) + data[at + draw(st.sampled_from([0, 1, 4, 10**6])) :]
    return data


def with_each_value_replaced(document):
    yield from hostile.VALUES
    if isinstance(document, dict):
        for key, value in document.items():
            yield from ({**document, key: other} for other in with_each_value_replaced(value))
    elif isinstance(document, list) and document:
        yield from ([other, *document[1:]] for other in with_each_value_replaced(document[0]))


@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=150)
@given(data=st.data())
def test_spoilt_input_is_read_or_cleanly_refused(name, data):
    TARGETS[name].run(data.draw(spliced(TARGETS[name].samples)))


@pytest.mark.parametrize("name", ["messages", "bodies", "replay_files"])
def test_any_value_in_any_field_is_read_or_cleanly_refused(name):
    run, samples = TARGETS[name]
    for sample in samples[:1] if name == "replay_files" else samples:
        for document in with_each_value_replaced(json.loads(sample)):
            run(json.dumps(document).encode())


def test_the_sample_replays_are_true_so_that_spoilt_ones_get_far():
    replays = [r for sample in TARGETS["replay_files"].samples for r in read_replays([sample])]
    assert len(replays) == 4
    for replay in replays:
        verify_replay(replay)
