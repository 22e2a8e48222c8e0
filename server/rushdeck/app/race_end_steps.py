"""What happens when a race ends: every feature's step, in order."""

from rushdeck.features.fairplay.store.pace import flag_inhuman_pace
from rushdeck.features.fairplay.store.queue import queue_results
from rushdeck.features.leaderboards.store.update_rows import record_race
from rushdeck.features.races.store.write import EndSteps
from rushdeck.features.ratings.store import rate_race

END_STEPS = EndSteps(
    after_game=[flag_inhuman_pace],
    # Leaderboards come last, because their rows hold the flags and the new ratings.
    after_race=[queue_results, rate_race, record_race],
)
