import asyncio
import contextlib
import os
import re
import signal
from dataclasses import replace
from types import SimpleNamespace

import pytest

from rushdeck.cli.join_race import JoinOptions
from rushdeck.cli.terminal_game.play import play as play_command
from rushdeck.protocol import Site
from tests.support.api import eventually
from tests.support.deals import stock_pool
from tests.support.process import RUSHDECK, clean_environment
from tests.support.scenes import service_key
from tests.support.schemas import checking_every_frame
from tests.support.subprocesses import rushdeck
from tests.support.vectors import line_ending_in

pty = pytest.importorskip("pty", reason="There are no pseudo-terminals here")
termios = pytest.importorskip("termios")


@pytest.fixture
def settings(sqlite_server, tmp_path):
    with checking_every_frame():
        yield {
            "RUSHDECK_SERVER": sqlite_server.url,
            "RUSHDECK_CONFIG_DIR": str(tmp_path / "config"),
        }


@pytest.fixture
def play(settings):
    async def typing(lines, *arguments, **env):
        code, out, err = await rushdeck(
            "play", *arguments, stdin=lines.encode(), env=settings | env
        )
        assert (code, err) == (0, "")
        return out

    return typing


async def test_typed_moves_and_finish_win_a_game(play):
    seed, line = line_ending_in("won")
    typed = "\r\n".join(["finish", " ".join(line[:-3]).upper(), "finish"])
    out = await play(typed, "--variant", "Thieves Rush", "--seed", seed, "--name", "[b]Ada")
    assert "Not every card can go straight home yet." in out
    assert re.search(r"1 +\[b\]Ada +104 .* won", out)


@pytest.mark.parametrize("pasted", ["({url}/#/Race/{id}).", "{id},"])
async def test_a_link_or_an_id_is_taken_as_a_chat_gives_it(sqlite_server, play, pasted):
    host = await sqlite_server.sign_up()
    race = await sqlite_server.lobby([host], seats=2, countdown_s=0)
    await sqlite_server.post(f"/races/{race['id']}/ready", host)
    out = await play("quit\n", pasted.format(url=sqlite_server.url, id=race["id"].upper()))
    assert f"is in {sqlite_server.url}/#/race/{race['id']}" in out


async def test_mistakes_are_explained_and_a_game_that_was_quit_resumes(play):
    out = await play("3f\nwf\nxyz\nhelp\nquit\nd\n", "--seed", "example", PYTHONIOENCODING="ascii")
    assert "3C   [1]  [2]  [3]" in out
    assert "Foundations  AC -- --" in out
    assert "The waste is empty." in out
    assert "'xyz' is not a move" in out
    assert "d draw" in out
    out = await play("resign\n", re.search(r'To resume:\nrushdeck play "(.*)"', out)[1])
    assert "Foundations  A♣ -- --" in out
    assert "49 cards, pass 1 of 3" in out
    assert re.search(r"1 +Guest \w+ +1 .* resigned", out)


async def test_the_daily_is_one_attempt_across_runs(play, sqlite_server):
    await stock_pool(sqlite_server.db, "double-gold-rush")
    first = await play("", "--daily")
    await sqlite_server.pass_time(3)
    second = await play("resign\n", "--daily")
    assert first.splitlines()[0] == second.splitlines()[0]
    assert (await sqlite_server.get("/daily/double-gold-rush/today/leaderboard"))["total"] == 1


@contextlib.asynccontextmanager
async def on_a_terminal(*arguments, env):
    """Yields a function that types, one that waits for a pattern on the screen, and the process."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    mode_before, shown = termios.tcgetattr(theirs), bytearray()
    asyncio.get_running_loop().add_reader(ours, lambda: shown.extend(os.read(ours, 2**16)))
    env = clean_environment(**env, TERM="xterm", COLUMNS="80", LINES="24")
    process = await asyncio.create_subprocess_exec(
        *RUSHDECK,
        *arguments,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=env,
        # Tests that run as a shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    async def see(pattern):
        async def is_shown():
            latest = shown.decode(errors="replace").rpartition("\x1b[H")[2]
            return re.search(pattern, re.sub(r"\x1b\[[\d;?]*\w", "", latest), re.DOTALL)

        await eventually(is_shown)

    try:
        yield lambda keys: os.write(ours, keys.encode()), see, process
        assert termios.tcgetattr(theirs) == mode_before
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        asyncio.get_running_loop().remove_reader(ours)
        os.close(ours)
        os.close(theirs)


async def test_on_a_terminal_a_rivals_progress_shows_while_a_move_is_half_typed(
    sqlite_server, settings
):
    bo = await sqlite_server.sign_up("Bo")
    race = await sqlite_server.lobby([bo], seats=2, variant="double-gold-rush", seed="example")
    path = f"/races/{race['id']}"
    async with on_a_terminal("play", race["id"], env=settings) as (press, see, process):
        await see("2 of 2 seats taken")
        await sqlite_server.post(f"{path}/ready", bo)
        await see("Legal: d t3>f")
        press("9\x7f\x1b[A4")
        await sqlite_server.post(f"{path}/moves", bo, n=1, move="t3>f")
        await see(r"Bo +1 .*> 4 ")
        press("f\r")
        await see("Foundations  -- -- -- -- -- -- A♠")
        press("resign\r")
        await see("Your game is over")
        await sqlite_server.post(f"{path}/resign", bo)
        assert await process.wait() == 0


@pytest.mark.parametrize("how", ["quit", "Ctrl-C"])
async def test_going_away_from_a_lobby_frees_the_seat(sqlite_server, settings, how):
    race = await sqlite_server.lobby([await sqlite_server.sign_up()], seats=3)
    async with on_a_terminal("play", race["id"], env=settings) as (press, see, process):
        await see("2 of 3 seats taken")
        if how == "quit":
            press("quit\r")
        else:
            process.send_signal(signal.SIGINT)
        await process.wait()
    assert len((await sqlite_server.get(f"/races/{race['id']}"))["seats"]) == 1


async def test_where_sign_up_is_closed_a_player_comes_in_by_code_or_by_password(
    sqlite_url, start_server, tmp_path, monkeypatch
):
    server = await start_server(sqlite_url, site=Site("Owls", "a@example.org", sign_up_open=False))
    key = await service_key(server)
    made = await server.post("/service/players", key, external_id="7", name="Ada")
    ada = replace(key, token=made["token"])
    env = {"RUSHDECK_SERVER": server.url, "RUSHDECK_CONFIG_DIR": str(tmp_path / "one")}
    code, _, err = await rushdeck("play", env=env)
    assert code == 1
    assert re.search("Owls is closed to sign-up.*a@example.org.*--code", err)
    for arguments in (["--code", (await server.post("/me/sign-in-codes", ada))["code"]], []):
        code, out, _ = await rushdeck("play", *arguments, stdin=b"resign\n", env=env)
        assert (code, out[:10]) == (0, "Ada is in ")

    await server.request("PUT", "/me/password", ada, json={"password": "correct horse"})
    # In this process, since a real password prompt would take the terminal that runs the tests.
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda prompt: "correct horse")
    arguments = ["--server", server.url, "--name", "Ada", "--config-dir", str(tmp_path / "two")]
    wanted = JoinOptions(**play_command.make_context("play", arguments).params)
    async with wanted.sign_in(bot=False) as (_, player):
        assert player.id == made["player"]["id"]
