"""A program written against a release's public Python names keeps working."""

from collections import namedtuple
from dataclasses import make_dataclass
from enum import Enum
from typing import Literal, TypedDict, Unpack

import pytest
from msgspec import defstruct

from rushdeck import client, rules
from tests.release import python_api
from tests.release.python_api import breaking_changes, describe, describe_one
from tests.release.releases import RELEASES, frozen

each_release = pytest.mark.parametrize("release", RELEASES)


def changes_since(release):
    old = frozen(release, "python.json")
    return breaking_changes(old, describe(python_api.submodule_names(old)))


def changes(old, new):
    return breaking_changes(describe_one("x", old), describe_one("x", new))


def cls(*bases, **members):
    return type("X", bases, members)


def struct(*fields, **options):
    return defstruct("X", fields, module=__name__, **options)


def dataclass(*fields):
    return make_dataclass("X", fields, namespace={"__module__": __name__}, bases=(cls(),))


def taking_keywords(*names):
    keywords = TypedDict("Keywords", dict.fromkeys(names, int), total=False)

    def function(**options: Unpack[keywords]): ...

    return function


async def coroutine(a): ...


def sets_code(self):
    self.code = 1


@each_release
def test_every_released_name_and_signature_is_still_there(release):
    assert changes_since(release) == []


@each_release
def test_changes_to_the_real_modules_are_reported(release, monkeypatch):
    monkeypatch.setattr(rules, "__all__", [name for name in rules.__all__ if name != "deal"])
    monkeypatch.delattr(client.Client, "__aenter__")
    monkeypatch.setattr(client.Client, "connect", client.Client.connect.__wrapped__)
    monkeypatch.setattr(client, "Unreachable", cls(Exception))
    assert {
        "rushdeck.rules.deal is gone",
        "rushdeck.client.Client.__aenter__ is gone",
        "rushdeck.client.Client.connect has another kind: async iterator",
        "rushdeck.client.Unreachable has lost ClientError",
    } <= set(changes_since(release))


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        (lambda a: 0, lambda b: 0, "x has lost the parameter a"),
        (lambda *a: 0, lambda: 0, "x has lost the parameter *"),
        (lambda a, b: 0, lambda b, a: 0, "x has another positional order"),
        (lambda a=0: 0, lambda b=0, a=0: 0, "x has another positional order"),
        (lambda a: 0, lambda *, a: 0, "x takes a as keyword_only"),
        (lambda a: 0, lambda a, /: 0, "x takes a as positional_only"),
        (lambda a=0: 0, lambda a: 0, "x now requires a"),
        (lambda: 0, lambda *, a: 0, "x now requires a"),
        (lambda a: 0, coroutine, "x has another kind: async function"),
        (taking_keywords("a", "b"), taking_keywords("a"), "x has lost the parameter b"),
        (cls(cls(run=lambda self: 0)), cls(), "x.run is gone"),
        (cls(n=property()), cls(n=lambda self: 0), "x.n has another kind: function"),
        (cls(__init__=sets_code), cls(), "x.code is gone"),
        (cls(ValueError), cls(Exception), "x has lost ValueError"),
        (struct("a", "b"), struct("a"), "x.b is gone"),
        (struct("a"), struct("a", "b"), "x now requires b"),
        (struct("a"), struct("a", kw_only=True), "x takes a as keyword_only"),
        (namedtuple("X", "a b"), namedtuple("X", "b a"), "x has another positional order"),
        (dataclass("a", "b"), dataclass("a"), "x.b is gone"),
        (Enum("X", {"A": 1, "B": 2}), Enum("X", {"A": 1}), "x.B is gone"),
        (Enum("X", {"A": 1}), Enum("X", {"A": 2}), "x.A has another value: 2"),
        (Literal["a", "b"], Literal["a"], "x has lost b"),
        (int | str | bytes, int | str, "x has lost bytes"),
        ({"a": 1, "b": 2}, {"a": 1}, "x has lost b"),
        (1, "1", "x has another kind: str"),
    ],
)
def test_a_change_that_breaks_a_caller_is_reported(old, new, report):
    assert report in changes(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (lambda a: 0, lambda a, b=0, *, c=0: 0),
        (lambda a: 0, lambda a=0: 0),
        (lambda *, a, b: 0, lambda b, *, a: 0),
        (taking_keywords("a"), lambda *, a=0, b=0: 0),
        (cls(_hidden=lambda self: 0), cls(run=lambda self: 0)),
        (cls(cls(run=lambda self: 0)), cls(run=lambda self: 0)),
        (cls(__init__=sets_code), cls(code=property())),
        (cls(Exception), cls(ValueError)),
        (struct("a"), struct("a", ("b", int, 0))),
        (Enum("X", {"A": 1}), Enum("X", {"A": 1, "B": 2})),
        (int | str, int | str | bytes),
    ],
)
def test_an_addition_or_a_private_change_is_not(old, new):
    assert changes(old, new) == []


def test_a_submodule_that_the_docs_mention_is_guarded(tmp_path, monkeypatch):
    (tmp_path / "README.md").write_text(
        "See `server/rushdeck/rules/variants.py`.\nfrom rushdeck.rules.cards import is_red\n"
    )
    old = describe(python_api.names_in_docs(tmp_path))
    names = python_api.submodule_names(old)
    assert names == [f"rushdeck.rules.{name}" for name in ("cards", "cards.is_red", "variants")]
    monkeypatch.delattr("rushdeck.rules.cards.is_red")
    assert breaking_changes(old, describe(names)) == ["rushdeck.rules.cards.is_red is gone"]
