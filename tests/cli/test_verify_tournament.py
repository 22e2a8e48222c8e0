import asyncio

from sqlalchemy import update

from rushdeck.app.wiring import create_admin
from rushdeck.cli import verify_tournament as command
from rushdeck.features.tournaments.tables import entrants
from rushdeck.infra.runtime.limits import Limits
from tests.support.clubs import found
from tests.support.competition import play
from tests.support.operating import at_length, invoke, one_line, scrape
from tests.support.tournaments import LIVE, WINDOW, Event, after


def link_to(event):
    return f"{event.server.url}/#/tournament/{event.id}"


async def test_a_tournament_with_every_kind_of_upset_holds_until_a_total_is_altered(
    server, monkeypatch
):
    monkeypatch.setattr(command, "PAGE_ROWS", 2)
    names = ["[b]Ada", "Bo", "Kicked", "Deleted", "Banned", "Withdrawn", "Absent"]
    event = await Event.make(server, [LIVE, WINDOW, LIVE], names, drop_worst=1, name="Cup [b]")
    await event.do("start")
    table = await event.attempt("Bo", 1)
    await event.pass_time(11)
    for cards, name in enumerate(names[:-1], 1):
        await play(server, table, event[name], cards)
    await event.pass_time(120)  # The absent entrant forfeits.
    assert "not over" in one_line(await invoke("verify", link_to(event)))

    await event.join("Late")
    await event.do("start")
    races = {name: await event.attempt(name, 2) for name in [*names[:-1], "Late"]}
    await event.pass_time(4)
    for name, race in races.items():
        await server.post(f"/races/{race['id']}/moves", event[name], n=1, move="d")
    await event.do("kick", player=event["Kicked"].id)
    await server.request("DELETE", "/me", event["Deleted"])
    await server.post(f"{event.path}/withdraw", event["Withdrawn"])
    await event.pass_time(1.5)
    await event.do("end-round")  # The rest are timed out.
    await event.play_round(3, {"[b]Ada": 2, "Late": 1})
    await event.do("strike", player=event["Bo"].id, round=1)
    admin = create_admin(server.db, server.clock)
    await admin.set_banned(await admin.find("Banned"), True)

    result = await invoke("verify", f"<{link_to(event)}/standings>")
    assert (result.exit_code, result.stderr) == (0, ""), result.output
    assert result.stdout.endswith("standings of Cup [b]: 3 rounds, 19 games, 5 rows.\n")
    assert "[b]Ada" in result.stdout
    unranked = result.stdout.partition("3 players: ")[2].partition("\n")[0].split()
    assert set(unranked) == {event[name].id for name in ("Kicked", "Deleted", "Banned")}
    assert f"1 result: {event['Bo'].id} (round 1)" in result.stdout
    for round in (await event.get())["rounds"]:
        assert f"Round {round['round']}: commitment {round['commitment']}\n" in result.stdout

    favour = update(entrants).values(points=entrants.c.points + 1)
    await server.db.write(lambda conn: conn.execute(favour).close())
    assert "Its total `points`" in one_line(await invoke("verify", link_to(event)))


async def test_a_cancelled_tournament_is_checked_as_far_as_it_went(sqlite_server):
    event = await Event.make(sqlite_server, [WINDOW] * 3, ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 1, "Bo": 2})
    await event.do("start")
    race = await event.attempt("Ada", 2)
    await event.pass_time(4)
    await play(sqlite_server, race, event["Ada"], 1)
    await event.do("cancel")
    output = (await invoke("verify", link_to(event))).output
    assert "(cancelled, and not scored)" in output
    assert "1 round, 3 games, 2 rows." in output

    unplayed = await Event.make(sqlite_server, [LIVE])
    await unplayed.do("cancel")
    assert "nothing to check" in one_line(await invoke("verify", link_to(unplayed)))


async def test_a_cut_that_an_undone_kick_contradicts_gets_a_warning(sqlite_server):
    event = await Event.make(sqlite_server, [LIVE | {"qualify": 1}, LIVE], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 2, "Bo": 1})
    await event.do("kick", player=event["Ada"].id)
    await event.play_round(2, {"Bo": 1})
    await event.do("admit", player=event["Ada"].id)
    result = await invoke("verify", link_to(event))
    assert (result.exit_code, "Warning: Bo went on after round 1" in result.output) == (0, True)


async def test_a_round_that_was_lost_to_downtime_is_no_fault(sqlite_server):
    rounds = [LIVE | {"opens_at": after(sqlite_server, days=1)}, WINDOW]
    event = await Event.make(sqlite_server, rounds, ["Ada"])
    await event.pass_time(2 * 86_400)
    await event.play_round(2, {"Ada": 1})
    assert "2 rounds, 1 game, 1 row." in (await invoke("verify", link_to(event))).output


async def test_a_clubs_tournament_needs_a_token_which_goes_only_to_its_own_server(sqlite_server):
    server, owner = sqlite_server, await sqlite_server.sign_up()
    event = await Event.make(
        server, [WINDOW], organiser=owner, club=(await found(server, owner)).id
    )
    await event.play_round(1, {})
    command = "verify", link_to(event), "--token", owner.token
    assert f"with --server {server.url}" in one_line(await invoke(*command))
    assert (await invoke(*command, "--server", server.url)).exit_code == 0


async def test_it_waits_out_a_rate_limit(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(request_burst=400))
    event = await Event.make(server, [WINDOW], ["Ada"])
    await event.play_round(1, {"Ada": 1})
    while (await server.request("GET", event.path)).status_code != 429:
        pass

    async def refusals():
        return (await scrape(server))["rushdeck_requests_total:429"]

    before = await refusals()
    verifying = asyncio.ensure_future(invoke("verify", link_to(event)))

    async def has_been_refused():
        return await refusals() > before

    await at_length(has_been_refused)
    await server.pass_time(10)
    assert "1 round, 1 game, 1 row." in (await verifying).output
