"""docs/operations.md names every setting and metric, and none that does not exist."""

import re
from pathlib import Path

import pytest

from rushdeck.cli.serve.command import serve
from rushdeck.infra.runtime.limits import Limits

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def manual():
    return (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")


def rows(manual, name):
    """The second cell of each row whose first is such a name."""
    return dict(re.findall(rf"^\| `({name})` \| (.*?) \|", manual, re.MULTILINE))


def test_every_option_of_serve_but_the_limits_has_a_row_with_its_default(manual):
    def shown(option):
        if option.is_flag:
            return "off"
        default = option.to_info_dict()["default"]
        return f"`{default}`" if default else "none"

    options = {o.opts[0]: shown(o) for o in serve.params if not hasattr(Limits, o.name)}
    assert rows(manual, "--[a-z-]+") == options


def test_every_variable_of_the_compose_file_has_a_row_with_its_default(manual):
    found = re.findall(r"\$\{(\w+):([-?])(.*?)\}", (ROOT / "docker-compose.yml").read_text())
    variables = {name: f"`{text}`" if sign == "-" else "none" for name, sign, text in found}
    assert rows(manual, "[A-Z_]+") == variables


async def test_every_metric_has_a_row_with_its_type(manual, sqlite_server):
    report = (await sqlite_server.http.get("/metrics")).text
    types = dict(re.findall(r"^# TYPE (rushdeck_\w+) (\w+)", report, re.MULTILINE))
    assert rows(manual, r"rushdeck_\w+") == types
    named = re.findall(r"\b(rushdeck_\w+?)(?:_bucket)?\b", manual)
    assert set(named) == types.keys()
