"""A released client can decode every value that today's server sends."""

from enum import StrEnum
from typing import Annotated, Literal

import pytest
from msgspec import Meta, defstruct

from rushdeck import protocol
from tests.release.answers import breaking_changes, describe
from tests.release.releases import RELEASES, frozen

AB, ABC = Literal["a", "b"], Literal["a", "b", "c"]


def struct(name="Answer", tag=None, **fields):
    return defstruct(name, list(fields.items()), tag=tag)


def changes(old, new):
    return breaking_changes(describe([old]), describe([new]))


@pytest.mark.parametrize("release", RELEASES)
def test_no_answer_has_a_value_that_the_released_client_refuses(release):
    assert breaking_changes(frozen(release, "answers.json"), describe()) == []


@pytest.mark.parametrize("release", RELEASES)
def test_a_new_kind_of_race_is_reported_in_responses_and_messages(release, monkeypatch):
    kinds = Literal["custom", "daily", "match", "unheard_of"]
    monkeypatch.setitem(protocol.Race.__annotations__, "kind", kinds)
    found = breaking_changes(frozen(release, "answers.json"), describe())
    for path in ("Race.kind", "Replay.race.kind", "State.race.kind"):
        assert f"{path} can now be unheard_of" in found


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        (AB, ABC, "Answer.x can now be c"),
        (AB, str, "Answer.x is gone, or takes any value"),
        (AB, StrEnum("Letter", ["a", "b", "c"]), "Answer.x can now be c"),
        (AB | None, Annotated[ABC, Meta(title="x")] | None, "Answer.x can now be c"),
        (list[AB], list[ABC], "Answer.x[] can now be c"),
        (dict[AB, int], dict[ABC, int], "Answer.x.keys can now be c"),
        (dict[str, AB], dict[str, ABC], "Answer.x[] can now be c"),
        (struct("Old", y=AB), struct("New", y=ABC), "Answer.x.y can now be c"),
        (struct(tag="a"), struct(tag="a") | struct(tag="b"), "Answer.x.type can now be b"),
    ],
)
def test_a_value_that_would_be_refused_is_reported(old, new, report):
    assert changes(struct(x=old), struct(x=new)) == [report]


def test_a_new_field_or_message_may_have_values_of_its_own():
    new = describe([struct(x=AB, y=ABC), struct("Notice", tag="notice", x=ABC)])
    assert breaking_changes(describe([struct(x=AB)]), new) == []


def test_an_export_may_gain_lines_and_fields_but_not_lose_them():
    old = describe([], struct(tag="a", x=int))
    assert (
        breaking_changes(old, describe([], struct(tag="a", x=int, y=int) | struct(tag="b"))) == []
    )
    assert breaking_changes(old, describe([], struct(tag="a"))) == ["/me/export a has lost x"]
    assert "is gone" in breaking_changes(old, describe([], struct(tag="b", x=int)))[0]
