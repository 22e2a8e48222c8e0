"""Forgiving the letter case and the stray punctuation in a request's ids and choices."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect

from rushdeck.infra.common.identifiers import tidy_id

ID_FIELDS = frozenset(
    {"around", "club", "invite", "player", "players"}
    | {"club_id", "player_id", "race_id", "token_id", "tournament_id"}
)
"""The names under which a path, a query or a body holds one of the server's ids, or a list."""

Tidier = Callable[[Any], Any]


@cache
def tidier_for(shape: Any) -> Tidier | None:
    """What tidies plain data that is to become a `shape`. None if that has no id and no choice.

    Anything that it does not recognise stays as it is, for the decoder to refuse.
    """
    return _tidier(inspect.type_info(shape), is_id=False)


def _tidier(kind: inspect.Type, *, is_id: bool) -> Tidier | None:
    match kind:
        case inspect.Metadata():
            return _tidier(kind.type, is_id=is_id)
        case inspect.UnionType():
            return next(filter(None, (_tidier(each, is_id=is_id) for each in kind.types)), None)
        case inspect.StrType() if is_id:
            return lambda given: tidy_id(given) if isinstance(given, str) else given
        case inspect.LiteralType():
            return _choice_tidier(kind)
        case inspect.ListType() if item := _tidier(kind.item_type, is_id=is_id):
            return lambda given: list(map(item, given)) if isinstance(given, list) else given
        case inspect.StructType():
            return _struct_tidier(kind)
    return None


def _choice_tidier(kind: inspect.LiteralType) -> Tidier:
    choices = {value.lower(): value for value in kind.values if isinstance(value, str)}
    return lambda given: (
        choices.get(given.strip().lower(), given) if isinstance(given, str) else given
    )


def _struct_tidier(kind: inspect.StructType) -> Tidier | None:
    fields = {
        field.encode_name: tidier
        for field in kind.fields
        if (tidier := _tidier(field.type, is_id=field.encode_name in ID_FIELDS))
    }

    def tidy(given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return given | {name: fields[name](given[name]) for name in fields.keys() & given}

    return tidy if fields else None
