"""The differences between two versions of a specification that would break a client of the older.

What a client sends must still be accepted, and mean the same. What it receives must hold nothing
that it could not get before, except new fields, messages and codes, which clients ignore.
"""

import math

_PROSE = {"title", "description", "examples", "x-extensible-enum"}  # `_codes` guards the last.
_UNDERSTOOD = {
    *("type", "enum", "default", "items", "properties", "required", "format", "pattern"),
    *("minimum", "minLength", "minItems", "maximum", "maxLength", "maxItems"),
}


def breaking_changes(old, new):
    comparison = _Comparison(old, new)
    changes = comparison.socket() if "asyncapi" in old else comparison.routes()
    codes = (
        *_codes("error code", old.get("x-error-codes", {}), new.get("x-error-codes", {}), "status"),
        *_codes(
            "close code", old.get("x-close-codes", {}), new.get("x-close-codes", {}), "reconnect"
        ),
    )
    return [*changes, *codes]


def _codes(kind, old, new, key):
    for code, was in old.items():
        if code not in new:
            yield f"{kind} {code} is gone"
        elif new[code][key] != was[key]:
            yield f"{kind} {code} has another {key}"


def _resolve(node, document):
    while "$ref" in node:
        steps, node = node["$ref"].split("/")[1:], document
        for step in steps:
            node = node[step]
    return node


def _choices(schema, document):
    """A schema's alternatives, by their JSON type."""
    options = [_resolve(option, document) for option in schema.get("anyOf", [schema])]
    kinds = [option.get("type", "string" if "enum" in option else "any") for option in options]
    assert len(set(kinds)) == len(kinds), f"This check cannot tell these apart: {schema}"
    return dict(zip(kinds, options, strict=True))


def _needs_token(operation):
    return bool(operation["security"]) and {} not in operation["security"]


def _needs_body(operation):
    return operation.get("requestBody", {}).get("required", False)


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def routes(self):
        if self.old["components"]["securitySchemes"] != self.new["components"]["securitySchemes"]:
            yield "the token is sent another way"
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                now = self.new["paths"].get(path, {}).get(method)
                for change in self._route(was, now) if now else ["it is gone"]:
                    yield f"{method.upper()} {path}: {change}"

    def socket(self):
        for name, channel in self.old["channels"].items():
            if self.new["channels"].get(name, {}).get("address") != channel["address"]:
                yield f"{channel['address']} is gone"
        for name, was in self.old["operations"].items():
            links = self.new["operations"].get(name, {}).get("messages", [])
            now = {m["name"]: m for m in (_resolve(link, self.new) for link in links)}
            for message in (_resolve(link, self.old) for link in was["messages"]):
                tag, sent = message["name"], was["action"] == "receive"
                if tag in now:
                    yield from self._schema(tag, message["payload"], now[tag]["payload"], sent)
                else:
                    yield f"message {tag} is gone"

    def _route(self, was, now):
        if now["operationId"] != was["operationId"]:
            yield "its operationId, which generated clients are named after, has changed"
        if _needs_token(now) and not _needs_token(was):
            yield "it now needs a token"
        yield from self._schema("parameters", _as_object(was), _as_object(now), sent=True)
        if "requestBody" in was:
            yield from self._content("body", was["requestBody"], now.get("requestBody", {}), True)
        if _needs_body(now) and not _needs_body(was):
            yield "it now needs a body"
        for status in sorted({*was["responses"], *now["responses"]}):
            before, after = was["responses"].get(status), now["responses"].get(status)
            if before and after:
                yield from self._content(f"answer {status}", before, after, sent=False)
                for header in sorted({*before.get("headers", ())} - {*after.get("headers", ())}):
                    yield f"answer {status} has lost its {header}"
            elif status.startswith("2"):
                yield f"answer {status} is {'gone' if before else 'new'}"

    def _content(self, where, was, now, sent):
        for media_type, before in was.get("content", {}).items():
            after = now.get("content", {}).get(media_type)
            if after is None:
                yield f"{where} is no longer {media_type}"
                continue
            for key in before.keys() & {"schema", "x-item-schema"}:
                yield from self._schema(where, before[key], after.get(key, {}), sent)

    def _schema(self, where, was, now, sent):
        """`sent` says that the client sends these values; otherwise it receives them."""
        if "default" in was and now.get("default") != was["default"]:
            yield f"{where} has another default"
        before, after = _choices(was, self.old), _choices(now, self.new)
        for kind in sorted(before.keys() - after.keys() if sent else after.keys() - before.keys()):
            yield f"{where} {'can no longer be' if sent else 'can now be'} {kind}"
        for kind in sorted(before.keys() & after.keys()):
            old, new = before[kind], after[kind]
            yield from _limits(where, *((old, new) if sent else (new, old)))
            # What this check cannot judge, it does not let through.
            for key in sorted({*old, *new} - _UNDERSTOOD - _PROSE):
                if old.get(key) != new.get(key):
                    yield f"{where} has another {key}"
            if "items" in old:
                yield from self._schema(f"{where}[]", old["items"], new.get("items", {}), sent)
            if "properties" in old:
                yield from self._fields(where, old, new, sent)

    def _fields(self, where, was, now, sent):
        for name, before in was["properties"].items():
            if name in now.get("properties", {}):
                yield from self._schema(f"{where}.{name}", before, now["properties"][name], sent)
            else:
                yield f"{where}.{name} is gone"
        before, after = set(was["required"]), set(now.get("required", ()))
        for name in sorted(after - before if sent else (before - after) & {*now["properties"]}):
            yield f"{where}.{name} is {'now required' if sent else 'no longer always there'}"


def _limits(where, given, accepted):
    """Whether every value that one side may give is one that the other accepts."""
    if "enum" in accepted and not set(given.get("enum", [None])) <= set(accepted["enum"]):
        yield f"{where} has other values"
    for key in ("minimum", "minLength", "minItems"):
        if given.get(key, -math.inf) < accepted.get(key, -math.inf):
            yield f"{where} has another {key}"
    for key in ("maximum", "maxLength", "maxItems"):
        if given.get(key, math.inf) > accepted.get(key, math.inf):
            yield f"{where} has another {key}"
    for key in ("format", "pattern"):
        if key in accepted and given.get(key) != accepted[key]:
            yield f"{where} has another {key}"


def _as_object(operation):
    parameters = {f"{p['in']}.{p['name']}": p for p in operation.get("parameters", [])}
    return {
        "type": "object",
        "properties": {name: parameter["schema"] for name, parameter in parameters.items()},
        "required": [name for name, parameter in parameters.items() if parameter.get("required")],
    }
