import re
from pathlib import Path
from typing import get_args

import rushdeck
from rushdeck.features.races.model.policy import POLICIES, Kind

KINDS = get_args(Kind)


def test_every_kind_of_race_has_a_policy():
    assert set(POLICIES) == set(KINDS)


def test_no_module_compares_a_race_with_a_kind():
    """A new kind would silently get whatever the other branch does."""
    comparison = re.compile(rf"""kind (?:[=!]=|in|not in) \(?"(?:{"|".join(KINDS)})\"""")
    assert comparison.search('if race.kind != "custom":')
    package = Path(rushdeck.__file__).parent
    comparing = [p.name for p in package.rglob("*.py") if comparison.search(p.read_text("utf-8"))]
    # `verify` checks what a replay claims, and that includes its kind.
    assert sorted(comparing) == ["verify.py"]
