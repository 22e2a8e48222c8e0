"""Noticing that the database's clock has stepped, and keeping steady time unbroken through it.

A step goes into the shift. The first process to notice stores the new shift with its heartbeat.
Each race records the shift that its times were written under, so processes need not learn of a
step at the same moment.
"""

from rushdeck.features.races.model.lifecycle import OUTAGE_MS
from rushdeck.infra.common.times import ClockReading

SMALLEST_STEP_MS = 1000
SLEW_MS = 1
"""A smaller difference is drift or noise, and each heartbeat corrects this much of it."""
LARGEST_DISAGREEMENT_MS = 5000
"""Between two processes' steady times. The one that is behind catches up."""


def at_start(last_beat: ClockReading | None, reference: int) -> ClockReading:
    """The right reading for a process with no steady time of its own to go by."""
    if last_beat is None:
        return ClockReading(reference, 0)
    if reference >= last_beat.now - SMALLEST_STEP_MS:
        return ClockReading(reference, last_beat.shift_ms)
    # The clock went back while no process ran, so how long that was is unknown. Call it an outage.
    return ClockReading(reference, last_beat.steady + OUTAGE_MS + 1 - reference)


def while_running(
    own: ClockReading, last_beat: ClockReading | None, reference: int
) -> ClockReading:
    """What `own` should have been, when the database's clock said `reference`."""
    shift_ms = last_beat.shift_ms if last_beat else own.shift_ms
    if last_beat and own.steady < last_beat.steady - SMALLEST_STEP_MS:
        return at_start(last_beat, reference)  # This machine was paused, and others went on.
    now = own.steady - shift_ms
    behind_ms = reference - now
    if abs(behind_ms) <= SMALLEST_STEP_MS:
        return ClockReading(now + max(-SLEW_MS, min(SLEW_MS, behind_ms)), shift_ms)
    if shift_ms != own.shift_ms and 0 < behind_ms <= LARGEST_DISAGREEMENT_MS:
        return ClockReading(reference, shift_ms)  # Or each would undo the other's shift for ever.
    return ClockReading(reference, own.steady - reference)


def is_outage(last_beat: ClockReading, reading: ClockReading) -> bool:
    """A long step forward counts too, since it looks just like a machine that was paused."""
    return max(reading.steady - last_beat.steady, reading.now - last_beat.now) > OUTAGE_MS
