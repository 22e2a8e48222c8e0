import json

import pytest
from click.testing import CliRunner

from rushdeck.cli import main
from rushdeck.rules import commitment, deal, parse_move
from tests.solver.endgames import wins
from tests.support.positions import GOLD


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_solve_prints_a_line_that_wins():
    result = run("solve", "Double Gold Rush", "test-1", "--seconds", "100")
    answer = json.loads(result.output)
    assert (result.exit_code, answer["result"]) == (0, "won")
    assert wins(deal(GOLD, "test-1"), map(parse_move, answer["moves"]))


def test_solve_says_unknown_when_its_time_is_up():
    result = run("solve", "thieves-rush", "test-0", "--seconds", "0.000001")
    assert (result.exit_code, json.loads(result.output)) == (0, {"result": "unknown", "moves": []})


def test_deal_prints_every_card_and_the_commitment():
    start, output = deal(GOLD, "été"), run("deal", "double_gold_rush", "été").output
    down, up = start.tableau[9]
    assert f"t9    [{' '.join(down)}] {up[0]}\n" in output
    assert output.partition("stock")[2].split() == list(start.stock)
    assert commitment(GOLD, "été") in output


def test_a_seed_keeps_a_space_at_its_end_with_a_warning():
    spaced, plain = (run("deal", GOLD.id, seed, "--json") for seed in ("abc ", "abc"))
    assert tuple(json.loads(spaced.stdout)["stock"]) == deal(GOLD, "abc ").stock
    assert "'abc ' begins or ends with a space" in spaced.stderr
    assert plain.stderr == ""


def test_deal_as_json_has_the_same_cards():
    start, layout = deal(GOLD, "a"), json.loads(run("deal", GOLD.id, "a", "--json").output)
    assert [(tuple(p["down"]), tuple(p["up"])) for p in layout["tableau"]] == list(start.tableau)
    assert tuple(layout["stock"]) == start.stock


@pytest.mark.parametrize("command", ["solve", "deal"])
@pytest.mark.parametrize(
    ("variant", "seed", "cause"),
    [
        ("klondike", "a", "Choose double-gold-rush or thieves-rush"),
        ("thieves-rush", "", "1 to 64 characters, not 0"),
        ("thieves-rush", "x" * 65, "1 to 64 characters, not 65"),
        ("thieves-rush", "a\x1b[2J", "only printable"),
        ("thieves-rush", "\udcff", "only printable"),
    ],
)
def test_a_bad_variant_or_seed_gets_a_clear_error(command, variant, seed, cause):
    result = run(command, variant, seed)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_a_bad_time_gets_a_clear_error(seconds):
    result = run("solve", "thieves-rush", "a", "--seconds", seconds)
    assert result.exit_code == 2
    assert "--seconds" in result.stderr
