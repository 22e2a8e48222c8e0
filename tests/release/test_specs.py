"""A client written against a release's specifications keeps working."""

import pytest

from tests.release import snapshot
from tests.release.compatibility import breaking_changes
from tests.release.releases import RELEASES, frozen

pytestmark = pytest.mark.parametrize("release", RELEASES)
each_spec = pytest.mark.parametrize("name", snapshot.NAMES)


@each_spec
def test_nothing_breaks_a_client_of_the_release(release, name):
    assert breaking_changes(frozen(release, f"{name}.json.gz"), snapshot.current(name)) == []


@each_spec
def test_a_new_field_passes_and_a_new_value_or_a_lost_code_is_reported(release, name):
    old, new = frozen(release, f"{name}.json.gz"), frozen(release, f"{name}.json.gz")
    fields = new["components"]["schemas"]["Race"]["properties"]
    fields["motto"] = {"type": "string"}
    assert breaking_changes(old, new) == []

    fields["kind"]["enum"].append("unheard_of")
    del new["x-error-codes"]["sealed"]
    changes = "\n".join(breaking_changes(old, new))
    assert ".kind has other values" in changes
    assert "error code sealed is gone" in changes
