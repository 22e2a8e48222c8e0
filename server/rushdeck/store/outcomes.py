"""What happens when a race ends: every feature's step, in order."""

from rushdeck.store.editing import EndSteps
from rushdeck.store.fairplay import flag_inhuman_pace
from rushdeck.store.placings import record_race
from rushdeck.store.ratings import rate_race

END_STEPS = EndSteps(
    after_game=[flag_inhuman_pace],
    # Leaderboards come last, because their rows hold the flags and the new ratings.
    after_race=[rate_race, record_race],
)
