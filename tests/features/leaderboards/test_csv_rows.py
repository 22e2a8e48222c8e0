import pytest

from rushdeck.features.leaderboards.model.csv_rows import as_text


@pytest.mark.parametrize(
    "name", ["=1+1", "+44", "-Ada-", "@SUM(A1)", "＝1+1", "007", "3/4", "'Tis"]
)
def test_what_a_spreadsheet_would_interpret_gets_an_apostrophe(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Ada", "李雷", "a=b", "O'Neil"])
def test_other_names_are_left_alone(name):
    assert as_text(name) == name
