from datetime import UTC, datetime, timedelta

import pytest

from rushdeck.app.schema import SCHEMA
from rushdeck.app.wiring import create_admin
from rushdeck.features.moderation.store import prune as pruning
from tests.support.cluster import VARIANT
from tests.support.deals import stock_pool
from tests.support.operating import invoke, one_line
from tests.support.server import ManualClock
from tests.support.tournaments import LIVE, WINDOW, Event

DAY_S = 86_400


@pytest.fixture
async def server(database_url, start_server):
    """Its clock is forty days behind the command's."""
    clock = ManualClock(datetime.now(UTC) - timedelta(days=40))
    return await start_server(database_url, clock=clock)


async def prune(database_url, *arguments):
    return (await invoke("admin", "prune", "--database-url", database_url, *arguments)).output


async def exists(server, path):
    return (await server.request("GET", path)).status_code != 404


async def test_only_old_lobbies_and_old_guests_who_never_played_go(
    server, database_url, monkeypatch
):
    monkeypatch.setattr(pruning, "ROWS_PER_BATCH", 2)
    await stock_pool(server.db, VARIANT)
    idle, host, joiner, queuer, player, member, banned, returner = await server.guests(8)
    old_lobbies = [await server.lobby([host, joiner]), await server.lobby([player], seats=2)]
    old_lobbies.append(await server.post("/matchmaking", queuer, variant=VARIANT))
    played = await server.race([player])
    await server.request("PUT", "/me/password", member, json={"password": "correct horse"})
    await invoke("admin", "ban", banned.id, "--database-url", database_url)
    await server.post(f"/races/{old_lobbies[0]['id']}/kick", host, seat=1)
    await server.request("PUT", f"/me/blocks/{idle.id}", member)
    await server.pass_time(DAY_S)
    await server.pass_time(20 * DAY_S)
    newcomer, new_lobby = await server.sign_up(), await server.lobby([returner], seats=2)
    await server.pass_time(DAY_S)

    counts = "3 cancelled lobbies and 4 guests who never played.\n"
    assert await prune(database_url, "--dry-run") == f"Would delete {counts}"
    assert await prune(database_url) == f"Deleted {counts}"

    for guest in (idle, host, joiner, queuer):
        assert await server.refused("GET", "/me", guest) == (401, "unauthorized")
    for guest in (player, member, returner, newcomer):
        await server.get("/me", guest)
    assert await server.refused("GET", "/me", banned) == (403, "banned")
    assert not any([await exists(server, f"/races/{race['id']}") for race in old_lobbies])
    await server.get(f"/races/{new_lobby['id']}")
    await server.get(f"/races/{played['id']}/replay")
    assert await server.get("/me/blocks", member) == {"players": []}
    await server.sign_up(idle.name)
    assert "1 cancelled lobby and 3 guests" in await prune(database_url, "--older-than-days", 10)


async def test_a_guest_who_only_reads_is_kept_while_in_use(server):
    reader, _ = await server.sign_up("Reader", bot=True), await server.sign_up("Gone")
    began = server.clock.now()
    server.clock.advance(2 * 3600)
    await server.get("/me/inbox", reader)
    await server.run_jobs()
    pruner = create_admin(server.db, server.clock).pruner
    assert (await pruner.prune(began + 1, dry_run=False)).guests == 1
    assert (await server.get("/me", reader))["player"]["name"] == "Reader"


async def test_a_race_whose_rematch_was_pruned_can_have_another(server, database_url):
    guests = await server.guests(2)
    race = await server.race(guests)
    for guest in guests:
        await server.post(f"/races/{race['id']}/resign", guest)
    first = await server.post(f"/races/{race['id']}/rematch", guests[0])
    await server.pass_time(3600)
    assert "1 cancelled lobby and 0 guests" in await prune(database_url)
    assert (await server.post(f"/races/{race['id']}/rematch", guests[1]))["id"] != first["id"]


async def test_a_tournament_keeps_its_people_and_standings_and_loses_only_cancelled_races(
    server, database_url
):
    event = await Event.make(server, [WINDOW, LIVE, WINDOW], ["Ada", "Bo", "Idle", "Gone"])
    await server.post(f"{event.path}/withdraw", event["Gone"])
    voice = await server.sign_up()
    await server.request("PUT", f"{event.path}/commentators/{voice.id}", event.organiser)
    await event.play_round(1, {"Ada": 2, "Bo": 1})
    await event.do("start")
    table = await event.attempt("Ada", 2)
    await event.do("end-round")  # In its countdown, which cancels the table.
    await event.play_round(3, {"Bo": 1})
    standings = await event.entries()

    counts = "1 cancelled lobby and 1 guest who never played.\n"
    assert await prune(database_url, "--dry-run") == f"Would delete {counts}"
    assert await prune(database_url) == f"Deleted {counts}"
    assert not await exists(server, f"/races/{table['id']}")
    assert await server.refused("GET", "/me", event["Gone"]) == (401, "unauthorized")
    for guest in (event.organiser, event["Idle"], voice):
        await server.get("/me", guest)
    assert await event.entries() == standings
    verified = await invoke("verify", f"{server.url}/#/tournament/{event.id}")
    assert "3 rounds, 3 games, 3 rows." in verified.output


async def test_a_guest_who_sits_down_just_before_being_deleted_is_kept(server):
    guest = await server.sign_up()
    before = server.clock.now() + 1
    found = await server.db.read(pruning.idle_guests, before, "", SCHEMA)
    await server.lobby([guest])
    assert (found, await server.db.write(pruning.delete_guests, found, before, SCHEMA)) == (
        [guest.id],
        0,
    )


async def test_a_mistyped_path_does_not_become_a_database(tmp_path):
    result = await invoke("admin", "prune", "--database-url", f"sqlite:///{tmp_path}/typo.db")
    assert "no database at" in one_line(result)
    assert list(tmp_path.iterdir()) == []
