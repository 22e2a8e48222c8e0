"""The page at /docs: both specifications as plain HTML, with no script and nothing to fetch."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape
from pathlib import Path

from rushdeck.app.specs.schemas import Json

_STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"
    "; img-src data:; base-uri 'none'; frame-ancestors 'none'"
)


def docs_page(openapi: Json, asyncapi: Json) -> str:
    schemas = openapi["components"]["schemas"] | asyncapi["components"]["schemas"]
    objects = sorted(name for name, schema in schemas.items() if "properties" in schema)
    sections = {
        **{tag["name"]: _routes(openapi, tag["name"]) for tag in openapi["tags"]},
        "WebSocket": _socket(asyncapi, schemas),
        "Error codes": _codes(openapi["x-error-codes"], "status", "HTTP status"),
        "Close codes": _codes(asyncapi["x-close-codes"], "reconnect", "Reconnect"),
        "Objects": "".join(_object(name, schemas[name]) for name in objects),
    }
    links = "".join(f'<a href="#{_anchor(title)}">{escape(title)}</a>' for title in sections)
    body = "".join(
        f'<h2 id="{_anchor(title)}">{escape(title)}</h2>{html}' for title, html in sections.items()
    )
    root = openapi["servers"][0]["url"]
    prefix = "" if root == "/" else f"<p>On this server, every path is under {_code(root)}.</p>"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Rushdeck API</title><link rel="icon" href="data:,"><style>{_STYLE}</style></head>
<body><nav aria-label="Sections">{links}</nav>
<main><h1>Rushdeck API</h1>{_prose(openapi["info"]["description"])}{prefix}
<p>For tools: <a href="openapi.json">OpenAPI 3.1</a> and <a href="asyncapi.json">AsyncAPI 3</a>.
For people: <a href="./">the game</a>.</p>
{body}</main></body></html>"""


def _routes(openapi: Json, tag: str) -> str:
    return "".join(
        _fold(f"<b>{method.upper()}</b> {escape(path)}", operation["summary"], _route(operation))
        for path, methods in openapi["paths"].items()
        for method, operation in methods.items()
        if tag in operation["tags"]
    )


def _route(operation: Json) -> Iterator[str]:
    yield _prose(operation.get("description", ""))
    if security := operation["security"]:
        yield f"<p>{'A token is optional' if {} in security else 'Needs a token'}.</p>"
    if parameters := operation.get("parameters"):
        yield _table(
            ("Parameter", "In", "Type", ""),
            (
                (_code(p["name"]), p["in"], _type(p["schema"]), _notes(p["schema"] | p))
                for p in parameters
            ),
        )
    if body := operation.get("requestBody"):
        yield from _content("Body", body)
    failures = []
    for status, response in operation["responses"].items():
        if "x-error-codes" in response:
            failures.append((status, ", ".join(map(_code, response["x-error-codes"]))))
        else:
            yield from _content(f"{status} {response['description']}", response)
    if failures:
        yield _table(("Status", "Error codes"), failures)


def _content(title: str, holder: Json) -> Iterator[str]:
    yield f"<h3>{escape(title)}</h3>"
    for media_type, content in holder.get("content", {}).items():
        schema = content.get("x-item-schema", content["schema"])
        yield f"<p>{_type(schema)} as {_code(media_type)}</p>"
        if "example" in content:
            yield _example(content["example"])


def _socket(asyncapi: Json, schemas: Json) -> str:
    parts = [f"<p>{_code(channel['address'])}</p>" for channel in asyncapi["channels"].values()]
    parts.append(_prose(asyncapi["info"]["description"]))
    for operation in asyncapi["operations"].values():
        parts.append(f"<h3>{escape(operation['summary'])}</h3>")
        for link in operation["messages"]:
            message = asyncapi["components"]["messages"][_target(link)]
            details = (
                _prose(message.get("description", "")),
                _fields(schemas[_target(message["payload"])]),
                _example(message["examples"][0]["payload"]),
            )
            parts.append(_fold(f"<b>{escape(message['name'])}</b>", message["summary"], details))
    return "".join(parts)


def _codes(codes: Json, key: str, heading: str) -> str:
    def cell(value: object) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)

    rows = ((_code(code), cell(c[key]), _inline(c["description"])) for code, c in codes.items())
    return _table(("Code", heading, "Meaning"), rows)


def _object(name: str, schema: Json) -> str:
    return f'<h3 id="{name}">{name}</h3>{_prose(schema.get("description", ""))}{_fields(schema)}'


def _fields(schema: Json) -> str:
    rows = ((_code(name), _type(f), _notes(f)) for name, f in schema["properties"].items())
    return _table(("Field", "Type", ""), rows)


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return f'<a href="#{_target(schema)}">{_target(schema)}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(_code(json.dumps(value)) for value in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return escape(schema.get("format") or schema.get("type", "any"))


def _notes(schema: Json) -> str:
    notes = [schema.get("description", "")]
    if "minimum" in schema and "maximum" in schema:
        notes.append(f"{schema['minimum']:,} to {schema['maximum']:,}.")
    if "default" in schema:
        notes.append(f"Default `{json.dumps(schema['default'])}`.")
    return _inline(" ".join(notes))


def _fold(title_html: str, summary: str, details: Iterable[str]) -> str:
    heading = f"<code>{title_html}</code> <span>{_inline(summary)}</span>"
    return f"<details><summary>{heading}</summary>{''.join(details)}</details>"


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{heading or 'Notes'}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _example(value: object) -> str:
    text = json.dumps(value, indent=2)
    # A list or an object with nothing nested in it reads better on one line.
    text = re.sub(r"\[[^\[\]{}]*\]|\{[^{}]{0,120}\}", lambda m: " ".join(m[0].split()), text)
    return f"<pre>{escape(text)}</pre>"


def _prose(text: str) -> str:
    return "".join(f"<p>{_inline(part)}</p>" for part in text.split("\n\n") if part)


def _inline(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _target(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")
