from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.store import evidence as store
from rushdeck.features.races.store.read import load_race
from rushdeck.protocol import PageQuery
from tests.support.competition import DAY_S, attempt, stock
from tests.support.moderation import EVEN_PACE, plant_evidence


async def suspects(server, count):
    await stock(server)
    races = [await attempt(server, who, seconds=1) for who in await server.guests(count)]
    for race in races:
        await plant_evidence(server, race)
    return races


async def listed(server, **choice):
    ids, query = [], PageQuery(limit=2)
    while True:
        page = await server.db.read(store.evidence_page, query, **choice)
        ids += [entry.race_id for entry in page.entries]
        if page.next is None:
            return ids
        query.cursor = page.next


async def test_entries_are_listed_latest_first_until_they_are_reviewed(server):
    first, second, third = (race["id"] for race in await suspects(server, 3))
    assert await listed(server) == [third, second, first]

    changed = [await server.db.write(store.mark_reviewed, second, 0) for _ in range(2)]
    assert changed == [True, False]
    assert await listed(server) == [third, first]
    assert await listed(server, reviewed=True) == [second]
    assert await server.db.read(store.count_open) == 2
    entry = await server.db.read(store.evidence_of_seat, second, 0)
    theirs = await server.db.read(store.evidence_of_player, entry.player.id, PageQuery())
    assert entry.reviewed
    assert theirs.entries == [entry]
    assert await server.db.read(store.evidence_of_seat, "no\0race", 0) is None


async def test_moves_are_withheld_while_the_deal_is_sealed(server):
    earlier, race = await suspects(server, 2)
    other = (await server.db.read(load_race, earlier["id"])).seats[0]
    line = Finding(Code.SOLVER_LINE, "As the solver.", [4, 5], other_seat_id=other.id)
    await plant_evidence(server, race, findings=[EVEN_PACE, line])

    async def moves(**choice):
        entry = await server.db.read(store.evidence_of_seat, race["id"], 0, **choice)
        assert entry.signals[1].other.race_id == earlier["id"]
        return entry.sealed, [signal.moves for signal in entry.signals]

    assert await moves() == (True, [[], []])
    assert await moves(has_seen_replay=True) == (True, [EVEN_PACE.moves, []])
    await server.pass_time(DAY_S)
    assert await moves() == (False, [EVEN_PACE.moves, [4, 5]])
