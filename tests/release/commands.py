"""Describes the command line, and finds the changes that would break a script that uses it.

Defaults are left out, so that limits can be tuned.
"""

import math

import click

_TYPES = {
    click.Choice: "choice",
    click.Path: "path",
    click.types.BoolParamType: "boolean",
    click.types.IntParamType: "integer",
    click.types.FloatParamType: "float",
}


def describe(command, path="rushdeck"):
    """An entry for each command, argument and flag, such as `rushdeck serve --port`."""
    context = click.Context(command)
    is_group = isinstance(command, click.Group)
    entries = {path: {"needs_subcommand": is_group and not command.invoke_without_command}}
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for position, argument in enumerate(arguments):
        name = argument.human_readable_name.strip("[].")
        entries[f"{path} {name}"] = {"position": position, **_values(argument)}
    for option in (p for p in command.get_params(context) if isinstance(p, click.Option)):
        variables = [option.envvar] if isinstance(option.envvar, str) else option.envvar or []
        for flag in (*option.opts, *option.secondary_opts):
            entries[f"{path} {flag}"] = {
                "takes_value": not (option.is_flag or option.count),
                "negates": flag in option.secondary_opts,
                "variables": list(variables),
                **_values(option),
            }
    for name in command.list_commands(context) if is_group else ():
        entries |= describe(command.get_command(context, name), f"{path} {name}")
    return entries


def _values(parameter):
    kind = parameter.type
    entry = {
        "required": parameter.required,
        "repeats": parameter.multiple or parameter.nargs == -1,
        "count": max(parameter.nargs, 1),
        "type": next((name for cls, name in _TYPES.items() if isinstance(kind, cls)), "text"),
    }
    if isinstance(kind, click.Choice):
        entry |= {"choices": list(kind.choices), "case_sensitive": kind.case_sensitive}
    if isinstance(kind, click.IntRange | click.FloatRange):
        entry |= {key: getattr(kind, key) for key in ("min", "min_open", "max", "max_open")}
    if isinstance(kind, click.Path):
        entry |= {"must_exist": kind.exists, "file": kind.file_okay, "folder": kind.dir_okay}
    return entry


def breaking_changes(old, new):
    changes = []
    for name, was in old.items():
        found = _entry_changes(was, new[name]) if name in new else ["is gone"]
        changes += [f"{name} {change}" for change in found]
    for name, now in new.items():
        command = name.rpartition(" ")[0]
        if name not in old and command in old and now.get("required"):
            changes.append(f"{name} is new and required")
    return changes


def _entry_changes(was, now):
    for key in ("position", "takes_value", "negates", "count"):
        if was.get(key) != now.get(key):
            yield f"has another {key}"
    for key in ("needs_subcommand", "required", "must_exist", "case_sensitive"):
        if now.get(key) and not was.get(key):
            yield f"has become {key}"
    for key in ("repeats", "file", "folder"):
        if was.get(key) and not now.get(key, True):
            yield f"has lost {key}"
    for key in ("variables", "choices"):
        if key in was and key in now:
            yield from (f"has lost {value}" for value in was[key] if value not in now[key])
    before, after = was.get("type"), now.get("type")
    if after not in (before, "text") and (before, after) != ("integer", "float"):
        yield f"is now of type {after}"
    if _lowest(now) > _lowest(was) or _highest(now) < _highest(was):
        yield "has a narrower range"


def _lowest(entry):
    return (-math.inf, False) if entry.get("min") is None else (entry["min"], entry["min_open"])


def _highest(entry):
    return (math.inf, True) if entry.get("max") is None else (entry["max"], not entry["max_open"])
