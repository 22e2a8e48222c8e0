import re
from dataclasses import fields
from pathlib import Path

from rushdeck.infra.runtime.limits import Limits

MANUAL = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")


def defaults_in(text):
    rows = re.findall(r"^\| `--([a-z-]+)` \| ([\d,]+) \| .+ \| .+ \|$", text, re.MULTILINE)
    return {option.replace("-", "_"): int(default.replace(",", "")) for option, default in rows}


def test_every_limit_has_a_row_with_its_default():
    assert defaults_in(MANUAL) == {limit.name: limit.default for limit in fields(Limits)}


def test_the_table_of_rates_has_those_that_a_load_test_lifts():
    table = MANUAL.partition("## Rates and addresses")[2]
    assert defaults_in(table).keys() == {f.name for f in fields(Limits) if f.metadata["rate"]}
