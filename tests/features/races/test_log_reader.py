import pytest

from benchmarks import large_races
from benchmarks.large_races import LONGEST_LOG
from rushdeck.features.races.service import log_reader
from rushdeck.features.races.service.log_reader import EVENTS_PER_STEP, read_in_steps
from rushdeck.features.races.store.event_log import read_spans
from rushdeck.features.races.store.read import load_race


@pytest.mark.parametrize("after", [0, 7])
async def test_logs_come_whole_and_no_step_reads_more_than_its_share(server, monkeypatch, after):
    db, now, steps = server.db, server.clock.now(), []

    def noting(conn, spans):
        logs = read_spans(conn, spans)
        steps.append(sum(map(len, logs)))
        return logs

    monkeypatch.setattr(log_reader, "read_spans", noting)
    owners = await db.write(large_races.add_players, 4, now)
    race = await db.read(load_race, await db.write(large_races.add_longest_race, owners, now))
    lengths = zip(race.seats, [len(LONGEST_LOG), 0, 10, EVENTS_PER_STEP + 1], strict=True)
    lengths = {seat.id: length for seat, length in lengths}

    logs = await read_in_steps(db, lengths, after)
    assert logs == {seat_id: LONGEST_LOG[after:length] for seat_id, length in lengths.items()}
    assert max(steps) == EVENTS_PER_STEP
