"""Describes the public Python names, and finds the changes that would break a caller."""

import dis
import enum
import inspect
import pkgutil
import re
import sys
import typing
from collections.abc import AsyncIterator
from importlib import import_module
from inspect import Parameter

PUBLIC_MODULES = (
    "rushdeck.client",
    "rushdeck.protocol",
    "rushdeck.rules",
    "rushdeck.bots",
    "rushdeck.app",
    "rushdeck.testing",
)

_SPECIAL_METHODS = {
    *("__aenter__", "__aexit__", "__aiter__", "__anext__", "__await__", "__call__"),
    *("__enter__", "__exit__", "__iter__", "__next__", "__contains__", "__getitem__", "__len__"),
}
_VARIADIC = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}
_SUBMODULE = re.compile(
    rf"((?:{'|'.join(name.replace('.', '[./]') for name in PUBLIC_MODULES)})[./]\w+)"
    r"(?: import (\([^)]*\)|.*))?"
)


def names_in_docs(checkout):
    """The submodules that the docs and examples mention, and the names they import from them."""
    names = set()
    for pattern in ("README.md", "docs/*.md", "examples/*.*"):
        for page in checkout.glob(pattern):
            for path, imported in _SUBMODULE.findall(page.read_text(encoding="utf-8")):
                module = path.replace("/", ".")
                names |= {module, *(f"{module}.{n}" for n in re.findall(r"\w+", imported))}
    return sorted(names)


def submodule_names(entries):
    """The names in a description that came from `names_in_docs`."""
    modules = {name for name, entry in entries.items() if entry["kind"] == "module"}
    return [name for name in entries if name in modules or name.rpartition(".")[0] in modules]


def describe(other_names=()):
    """An entry for each exported name, each of `other_names` that exists, and their members."""
    public = {}
    for name in other_names:
        try:
            public[name] = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
    for module in map(import_module, PUBLIC_MODULES):
        public |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    classes = [value for value in public.values() if inspect.isclass(value)]
    entries = {}
    for name, value in public.items():
        entries |= describe_one(name, value, classes)
    return entries


def describe_one(name, value, public_classes=()):
    if inspect.ismodule(value):
        return {name: {"kind": "module"}}
    if typing.get_origin(value):
        members = [getattr(member, "__name__", member) for member in typing.get_args(value)]
        return {name: {"kind": "alias", "members": members}}
    if inspect.isclass(value) and _is_ours(value):
        members = {f"{name}.{member}": entry for member, entry in _members(value).items()}
        return {name: _class(value, public_classes), **members}
    if inspect.isclass(value):
        return {name: {"kind": "alias", "members": [value.__name__]}}
    if callable(value):
        return {name: _function(value)}
    if isinstance(value, tuple | list | dict):
        return {name: {"kind": type(value).__name__, "members": list(value)}}
    return {name: {"kind": type(value).__name__}}


def _is_ours(cls):
    return cls.__module__.partition(".")[0] not in {*sys.stdlib_module_names, "msgspec"}


def _class(cls, public_classes):
    # Private bases are left out: they are free to be renamed, and differ between Python versions.
    bases = [
        base.__name__
        for base in cls.__mro__[1:-1]
        if base in public_classes or not (_is_ours(base) or base.__name__.startswith("_"))
    ]
    entry = {"kind": "class", "bases": bases}
    if issubclass(cls, enum.Enum):
        return entry
    if issubclass(cls, BaseException) and not inspect.isfunction(cls.__init__):
        return entry | {"parameters": {"*": "var_positional"}, "required": []}
    return entry | _parameters(inspect.signature(cls).parameters.values())


def _members(cls):
    members = {}
    for base in filter(_is_ours, reversed(cls.__mro__)):
        for name in (*inspect.get_annotations(base), *_set_in_init(base)):
            members[name] = {"kind": "attribute"}
        for name, value in vars(base).items():
            if inspect.isfunction(value):
                members[name] = _function(value, skip=1)
            elif isinstance(value, classmethod | staticmethod):
                members[name] = _function(getattr(cls, name)) | {"kind": "class method"}
            else:
                members[name] = {"kind": "attribute"}
    for name, member in cls.__members__.items() if issubclass(cls, enum.Enum) else ():
        members[name] = {"kind": "enum member", "value": member.value}
    return {
        name: entry
        for name, entry in members.items()
        if not name.startswith("_") or name in _SPECIAL_METHODS
    }


def _set_in_init(cls):
    """Attributes such as `ApiError.code` are declared nowhere else."""
    init = vars(cls).get("__init__")
    instructions = dis.get_instructions(init) if inspect.isfunction(init) else ()
    return [step.argval for step in instructions if step.opname == "STORE_ATTR"]


def _function(function, skip=0):
    signature = inspect.signature(function)
    if inspect.iscoroutinefunction(function):
        kind = "async function"
    elif inspect.isasyncgenfunction(function):
        kind = "async iterator"
    elif inspect.isasyncgenfunction(inspect.unwrap(function)):
        kind = "async context manager"
    elif typing.get_origin(signature.return_annotation) is AsyncIterator:
        kind = "async iterator"
    else:
        kind = "function"
    return {"kind": kind, **_parameters(list(signature.parameters.values())[skip:])}


def _parameters(parameters):
    kinds, required = {}, []
    for parameter in parameters:
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            [keywords] = typing.get_args(parameter.annotation)
            kinds |= dict.fromkeys(keywords.__annotations__, "keyword_only")
            required += sorted(keywords.__required_keys__)
            continue
        kinds[_VARIADIC.get(parameter.kind, parameter.name)] = parameter.kind.name.lower()
        if parameter.default is Parameter.empty and parameter.kind not in _VARIADIC:
            required.append(parameter.name)
    return {"parameters": kinds, "required": required}


def breaking_changes(old, new):
    return [
        f"{name} {change}"
        for name, was in old.items()
        for change in (_entry_changes(was, new[name]) if name in new else ["is gone"])
    ]


def _entry_changes(was, now):
    for key in ("kind", "value"):
        if was.get(key) != now.get(key):
            yield f"has another {key}: {now.get(key)}"
    for key in ("bases", "members"):
        yield from (f"has lost {item}" for item in was.get(key, ()) if item not in now.get(key, ()))
    before, after = was.get("parameters", {}), now.get("parameters", {})
    for name, kind in before.items():
        if name not in after:
            yield f"has lost the parameter {name}"
        elif after[name] not in (kind, "positional_or_keyword"):
            yield f"takes {name} as {after[name]}"
    if _positional(after)[: len(_positional(before))] != _positional(before):
        yield "has another positional order"
    for name in now.get("required", ()):
        if name not in was.get("required", ()):
            yield f"now requires {name}"


def _positional(parameters):
    return [name for name, kind in parameters.items() if kind.startswith("positional")]
