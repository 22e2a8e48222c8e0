"""A script written for a release's command line keeps working."""

import click
import pytest
from click import Argument, Choice, FloatRange, IntRange, Option

from rushdeck.cli import main
from tests.release.commands import breaking_changes, describe
from tests.release.releases import RELEASES, frozen


def option(*flags, **settings):
    return [Option(flags or ["--x"], **settings)]


def arguments(*names, required=True):
    return [Argument([name], required=required) for name in names]


def group(**commands):
    return describe(click.Group(commands=[click.Command(n, params=p) for n, p in commands.items()]))


@pytest.mark.parametrize("release", RELEASES)
def test_every_released_command_and_option_still_works(release):
    assert breaking_changes(frozen(release, "commands.json"), describe(main)) == []


@pytest.mark.parametrize("release", RELEASES)
def test_a_real_subcommand_that_is_removed_is_reported(release, monkeypatch):
    monkeypatch.delitem(main.get_command(click.Context(main), "admin").commands, "prune")
    changes = breaking_changes(frozen(release, "commands.json"), describe(main))
    assert "rushdeck admin prune is gone" in changes


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        (option(), [], "--x is gone"),
        (option("--x", "-x"), option("--x"), "-x is gone"),
        (option("--x/--y"), option("--y/--x"), "--x has another negates"),
        (option(envvar="X"), option(envvar="Y"), "--x has lost X"),
        (option(is_flag=True), option(type=bool), "--x has another takes_value"),
        (option(), option(nargs=2), "--x has another count"),
        (option(multiple=True), option(), "--x has lost repeats"),
        (option(), option(required=True), "--x has become required"),
        ([], option(required=True), "--x is new and required"),
        (option(type=float), option(type=int), "--x is now of type integer"),
        (option(), option(type=Choice("ab")), "--x is now of type choice"),
        (option(type=Choice("ab")), option(type=Choice("a")), "--x has lost b"),
        (
            option(type=Choice("ab", case_sensitive=False)),
            option(type=Choice("ab")),
            "--x has become case_sensitive",
        ),
        (option(type=IntRange(0, 9)), option(type=IntRange(1, 9)), "--x has a narrower range"),
        (option(type=IntRange(0)), option(type=IntRange(0, 9)), "--x has a narrower range"),
        (
            option(type=FloatRange(0, 1)),
            option(type=FloatRange(0, 1, max_open=True)),
            "--x has a narrower range",
        ),
        (option(type=click.Path()), option(type=click.Path(True)), "--x has become must_exist"),
        (option(type=click.Path()), option(type=click.Path(dir_okay=False)), "--x has lost folder"),
        (arguments("a", "b"), arguments("a"), "B is gone"),
        (arguments("a", "b"), arguments("b", "a"), "A has another position"),
        (arguments("a"), arguments("a", "b"), "B is new and required"),
        (arguments("a", required=False), arguments("a"), "A has become required"),
    ],
)
def test_a_change_that_breaks_a_script_is_reported(old, new, report):
    assert f"rushdeck run {report}" in breaking_changes(group(run=old), group(run=new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([], option()),
        (option(envvar="X"), option("--y", "--x", envvar=["Y", "X"])),
        (option(default=1), option(default=2)),
        (option(required=True), option()),
        (option(), option(multiple=True)),
        (option(type=Choice("ab")), option(type=Choice("abc"))),
        (option(type=Choice("ab")), option()),
        (option(type=IntRange(1, 9)), option(type=FloatRange(0))),
        (arguments("a"), arguments("a") + arguments("b", required=False)),
    ],
)
def test_an_addition_or_a_new_default_is_not(old, new):
    assert breaking_changes(group(run=old), group(run=new)) == []


def test_a_new_command_may_have_required_arguments():
    assert breaking_changes(group(run=[]), group(run=[], stop=arguments("a"))) == []


def test_a_command_may_not_start_to_need_a_subcommand():
    changes = breaking_changes(describe(click.Command("run")), group(now=[]))
    assert changes == ["rushdeck has become needs_subcommand"]
