"""A tournament of short rounds, whose entrants and organiser do all that they can."""

import asyncio
import contextlib
from functools import partial
from unittest.mock import patch

import msgspec

from rushdeck.features.races.model import lifecycle as race_lifecycle
from rushdeck.features.tournaments.model import lifecycle
from rushdeck.features.tournaments.model import races as round_races
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import (
    CommentaryQuery,
    GhostSource,
    NewRace,
    NewRound,
    NewTournament,
    StandingsQuery,
    Strike,
)
from tests.support.limits import budget_of

VARIANT = "double-gold-rush"
DURATION_S = 7


@contextlib.contextmanager
def short_rounds():
    """So that several fit in a storm, and four entrants need two tables."""
    with (
        patch.object(lifecycle, "LIVE_COUNTDOWN_MS", 600),
        patch.object(race_lifecycle, "NO_SHOW_MS", 1500),
        patch.multiple(
            round_races,
            ONE_TABLE=2,
            SMALL_TABLE=2,
            SHORTEST_COUNTDOWN_MS=100,
            SHORTEST_GAME_S=1,
            Race=partial(round_races.Race, countdown_s=0),
        ),
    ):
        yield


class TournamentStory:
    def __init__(self, world, stories, players):
        self._world, self._random, self._stories = world, world.random, stories
        self._players, self._organiser = players, world.random.choice(players)
        self._races = []

    async def run(self):
        wanted, me = self._draw_tournament(), self._organiser.player.id
        self._numbers = range(1, len(wanted.rounds) + 1)

        def create(services):
            """Its times are from now, since the clock may have stepped since the last try."""
            return services.organising.create(budget_of(services), me, self._timed(wanted))

        self._id = (await self._stories.insist(self._organiser, create)).id
        entrants = [who for who in self._players if self._random.random() < 0.9]
        await asyncio.gather(self._organise(), *map(self._enter, entrants))

    def _draw_tournament(self):
        random = self._random
        rounds = [
            NewRound(
                window_s=random.choice([None, None, 1, 2]),
                time_limit_s=random.choice([1, 2, 2, 600]),
                qualify=random.choice([None, None, None, 2]),
            )
            for _ in range(random.randint(1, 3))
        ]
        return NewTournament(
            name="Cup",
            variant=VARIANT,
            rounds=rounds,
            break_s=random.choice([None, 0, 0, 0]),
            drop_worst=random.randrange(len(rounds)) if random.random() < 0.3 else 0,
        )

    def _timed(self, wanted):
        if self._random.random() < 0.7:
            wanted.rounds[0].opens_at = to_datetime(self._world.now_ms() + 700)
        return wanted

    async def _organise(self):
        random, id, me = self._random, self._id, self._organiser.player.id

        def somebody():
            return random.choice(self._players).player.id

        def strike(s):
            wanted = Strike(somebody(), random.choice(self._numbers), random.random() < 0.7)
            return s.organising.strike(budget_of(s), id, me, wanted)

        await self._meddle(
            self._organiser,
            {
                "start a round": (5, lambda s: s.organising.start(budget_of(s), id, me, None)),
                "end a round": (2, lambda s: s.organising.end_round(id, me, None)),
                "strike": (2, strike),
                "disqualify": (0.5, lambda s: s.organising.kick(budget_of(s), id, me, somebody())),
                "admit": (1, lambda s: s.organising.admit(budget_of(s), id, me, somebody())),
                "call it off": (0.2, lambda s: s.organising.cancel(id, me)),
            },
            longest_pause_s=1.5,
        )

    async def _enter(self, who):
        random, id, me = self._random, self._id, who.player.id
        await self._world.pause(random.choice([0.1, 0.1, 0.1, 3]))
        await self._stories.insist(who, lambda s: s.tournaments.join(id, me))

        def ghost(s):
            source = GhostSource(random.choice(self._races or ["none"]))
            return s.custom_races.create(
                budget_of(s), who.player, NewRace(variant=VARIANT, ghost=source)
            )

        async def export(s):
            pieces = await s.tournaments.export(budget_of(s), id, me)
            lines = b"".join([piece async for piece in pieces]).splitlines()
            return [msgspec.json.decode(line) for line in lines]

        async def replay(s):
            whole, *_ = await s.replays.whole(
                budget_of(s), random.choice(self._races or ["none"]), me
            )
            return [msgspec.json.decode(await whole.join())]

        deeds = {
            "ask for a replay": (4, replay),
            "read the page": (3, lambda s: s.tournaments.get(id, me)),
            "read the standings": (
                3,
                lambda s: s.standings.page(budget_of(s), id, me, StandingsQuery()),
            ),
            "export": (2, export),
            "commentate": (
                1,
                lambda s: s.commentary.boards(budget_of(s), id, me, CommentaryQuery()),
            ),
            "race a ghost": (1, ghost),
            "withdraw": (0.4, lambda s: s.tournaments.withdraw(id, me)),
            "enter": (1, lambda s: s.tournaments.join(id, me)),
        }
        await asyncio.gather(self._play_rounds(who), self._meddle(who, deeds, longest_pause_s=1.5))

    async def _play_rounds(self, who):
        """Each round is asked for again and again, also once it has been played."""
        found, number = set(), 1

        async def attempt(services):
            return (await services.tournaments.attempt(self._id, number, who.player, "home"))[0]

        while True:
            await self._world.pause(0.4)
            opened = [n for n, round in self._world.disk.rounds_of(self._id) if round.has_opened]
            number = max(opened, default=1) if self._random.random() < 0.9 else 1
            race = await self._world.request(who, attempt)
            if race and race.id not in found:
                found.add(race.id)
                self._races.append(race.id)
                if self._random.random() < 0.9:
                    self._stories.play(race.id, who)
                if self._random.random() < 0.2:  # Look over a rival's shoulder.
                    self._stories.play(self._random.choice(self._races), who)

    async def _meddle(self, who, deeds, longest_pause_s):
        while True:
            await self._world.pause(longest_pause_s)
            (deed,) = self._random.choices(list(deeds), [weight for weight, _ in deeds.values()])
            answer = await self._world.request(who, deeds[deed][1])
            self._world.tally[f"deed {deed}"] += answer is not None
