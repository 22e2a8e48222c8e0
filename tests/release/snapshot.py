"""The committed specifications. Run as a module, it rewrites them."""

import json
import sys
from pathlib import Path

from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.specs import asyncapi_document, openapi_document
from tests.release.compatibility import breaking_changes

FOLDER = Path(__file__).parents[2] / "docs" / "specs"
NAMES = ("openapi", "asyncapi")


def current(name):
    return openapi_document(OPERATIONS) if name == "openapi" else asyncapi_document()


def committed(name, folder=FOLDER):
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def update(folder=FOLDER):
    """Returns the changes that would break a client, and writes only if there are none."""
    broken = [c for name in NAMES for c in breaking_changes(committed(name, folder), current(name))]
    for name in () if broken else NAMES:
        text = json.dumps(current(name), indent=2) + "\n"
        (folder / f"{name}.json").write_text(text, encoding="utf-8", newline="\n")
    return broken


if __name__ == "__main__":
    if changes := update():
        sys.exit("\n".join(["Nothing was written. These changes would break a client:", *changes]))
