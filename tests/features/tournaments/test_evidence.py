from rushdeck.app.wiring import create_admin
from rushdeck.features.fairplay.store.evidence import evidence_page
from rushdeck.protocol import PageQuery
from tests.support.competition import solution
from tests.support.evidence import RUN_OF_THE_STOCK, play_at, play_like_a_person
from tests.support.tournaments import WINDOW, WINDOW_COUNTDOWN_S, Event


async def test_an_organiser_sees_closed_rounds_evidence_without_links_between_networks(server):
    event = await Event.make(server, [WINDOW] * 2, ["Scout", "Neighbour", "Script"])
    other = await Event.make(server, [WINDOW], organiser=event.organiser)
    await event.do("start")

    async def begin(name):
        race = await event.attempt(name, 1)
        await server.pass_time(WINDOW_COUNTDOWN_S + 1)
        return race, event[name]

    await play_at(server, *await begin("Scout"), RUN_OF_THE_STOCK, 0)
    race, neighbour = await begin("Neighbour")
    line = await solution(server, race)
    await play_like_a_person(server, race, neighbour, line[:30])
    await play_at(server, *await begin("Script"), line[:130], 400)
    await server.run_jobs()
    held = (await server.db.read(evidence_page, PageQuery())).entries
    assert [entry.signals[-1].code for entry in held] == ["same_network"] * 2

    async def shown(tournament):
        return (await server.get(f"{tournament.path}/evidence", event.organiser))["entries"]

    assert await shown(event) == []
    await event.do("end-round")
    await event.do("start")
    (entry,) = await shown(event)
    assert (entry["player"]["name"], entry["round"]) == ("Script", 1)
    assert [signal["code"] for signal in entry["signals"]] == ["even_pace", "solver_line"]
    assert all(signal["moves"] for signal in entry["signals"])
    assert await shown(other) == []

    admin = create_admin(server.db, server.clock)
    for name in ("Script", "Scout"):
        await admin.set_banned(event[name], True, duration_ms=60_000)
    assert [entry["player"]["name"] for entry in await shown(event)] == ["Banned player"]
    entry, _ = (await server.db.read(evidence_page, PageQuery())).entries
    assert (entry.player.name, entry.signals[-1].other.player.name) == ("Script", "Scout")
