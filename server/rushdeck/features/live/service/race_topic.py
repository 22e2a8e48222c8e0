"""The bus's topic for races. Its key is a race's id."""

from typing import TypeAlias

import msgspec

from rushdeck.features.races.model.race import SeatEvent
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.pubsub.bus import Bus, BusTopic


class SeatEvents(msgspec.Struct, gc=False):
    """One seat's new events, and the `time_ms` that they leave it with."""

    events: list[SeatEvent]
    time_ms: int


RaceTopic: TypeAlias = BusTopic[SeatEvents]
"""The move writer publishes events. Any other change is published as None."""


def race_topic(bus: Bus, db: Database) -> RaceTopic:
    topic = bus.topic("race", SeatEvents)  # Older releases listen under this name too.
    db.notices(RaceEdited).subscribe(lambda edited: topic.publish(edited.race_id))
    return topic
