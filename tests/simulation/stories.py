"""How the players of a run come to be in races."""

import asyncio
from functools import cache
from itertools import count

from msgspec.structs import replace

from rushdeck.features.races.model.game import fold, opening
from rushdeck.protocol import Event, GhostSource, Kick, MatchRequest, NewRace
from tests.simulation.device import Device
from tests.simulation.inboxes import InboxDevice
from tests.simulation.template import template
from tests.simulation.tournament_story import TournamentStory
from tests.support.limits import budget_of
from tests.support.vectors import VARIANT_IDS, line_ending_in


@cache
def _shortest(ending):
    """A variant, a seed and a line of moves that ends the game."""
    if ending == "won":
        return "double-gold-rush", *line_ending_in("won", "double-gold-rush")
    draws = [Event(n, 0, "d") for n in range(1, 65)]
    seeds = (f"dead-end-{number}" for number in count())
    seed = next(s for s in seeds if fold(opening("thieves-rush", s), draws).status == "lost")
    return "thieves-rush", seed, ["d"] * len(draws)


class Stories:
    def __init__(self, world):
        self._world, self._random = world, world.random
        self.devices, self.inboxes, self.tasks = [], [], []

    def begin(self, *, is_tournament):
        for who in self._begin_tournament() if is_tournament else self._begin_races():
            for _ in range(self._random.choice([1, 1, 1, 2])):
                self.inboxes.append(InboxDevice(self._world, who))
                self._tell(self.inboxes[-1].run())

    def _begin_tournament(self):
        players = self._random.sample(template().players, self._random.choice([2, 3, 4]))
        self._world.tally["story tournament"] += 1
        self._tell(TournamentStory(self._world, self, players).run())
        return players

    def _begin_races(self):
        players = self._random.sample(template().players, self._random.choice([1, 2, 2, 2, 3]))
        stories = {
            self._friends: 40,
            self._to_the_last_move: 17,
            self._matchmaking: 15,
            self._daily: 12,
            self._against_a_bot: 8,
            self._and_again: 8,
            self._invitations: 20,
            self._walking_away: 14,
        }
        (story,) = self._random.choices(list(stories), stories.values())
        self._world.tally[f"story {story.__name__[1:]}"] += 1
        if len(players) == 1 and story in (self._invitations, self._walking_away):
            players = self._random.sample(template().players, 2)
        self._tell(story(players))
        return players

    async def _friends(self, players, line=None, **deal):
        random = self._random
        wanted = NewRace(
            **{"variant": random.choice(VARIANT_IDS), **deal},
            seats=len(players) + (len(players) > 1 and random.random() < 0.2),
            # Shorter than the API allows, so that deadlines fall among the moves.
            time_limit_s=random.choice([1, 2, 3, 600]) if line is None else 600,
            countdown_s=random.choice([0, 0, 1]),
            open=random.random() < 0.2,
        )
        host = players[0]
        race = await self.insist(
            host, lambda s: s.custom_races.create(budget_of(s), host.player, wanted)
        )
        self._watch(race.id)
        await asyncio.gather(*(self._enter(race.id, who, line) for who in players))
        if race.capacity > len(players):
            for who in players:
                await self._act(who, race.id, "start")

    async def _to_the_last_move(self, players):
        variant, seed, line = _shortest(self._random.choice(["lost", "won"]))
        await self._friends(players[:2], line, variant=variant, seed=seed)

    async def _matchmaking(self, players):
        wanted = MatchRequest("double-gold-rush")
        await self._each_finds_a_race(players, lambda s, p: s.matchmaking.find(p, wanted))

    async def _daily(self, players):
        variant = self._random.choice(VARIANT_IDS)

        async def attempt(services, player):
            return (await services.dailies.attempt(variant, player, "home"))[0]

        await self._each_finds_a_race(players, attempt)

    async def _each_finds_a_race(self, players, find):
        """Everyone taps twice, and follows both answers."""
        found = set()

        async def tap(who):
            race = await self.insist(who, lambda services: find(services, who.player))
            if (race.id, who.token) not in found:
                found.add((race.id, who.token))
                self.play(race.id, who)

        await asyncio.gather(*map(tap, players * 2))
        self._watch(min(found)[0])

    async def _against_a_bot(self, players):
        who, wanted = players[0], NewRace(variant="thieves-rush", countdown_s=0, time_limit_s=2)
        race = await self.insist(
            who, lambda s: s.custom_races.create(budget_of(s), who.player, wanted)
        )
        self._watch(race.id)
        await self._world.request(
            who, lambda s: s.races.add_bot(budget_of(s), race.id, who.player.id, "easy")
        )
        await self._enter(race.id, who, None)

    async def _and_again(self, players):
        """A short race, and then its ghost or a rematch."""
        host, wanted = players[0], NewRace(variant="thieves-rush", countdown_s=0, time_limit_s=1)
        players = players[:2]
        first = await self.insist(
            host,
            lambda s: s.custom_races.create(
                budget_of(s), host.player, replace(wanted, seats=len(players))
            ),
        )
        await asyncio.gather(*(self._enter(first.id, who, None) for who in players))
        await asyncio.sleep(1)

        async def rematch(services, player):
            return (await services.custom_races.rematch(budget_of(services), first.id, player))[0]

        if self._random.random() < 0.5:
            await self._each_finds_a_race(players, rematch)
        else:
            haunted = replace(wanted, ghost=GhostSource(first.id))
            race = await self.insist(
                host, lambda s: s.custom_races.create(budget_of(s), host.player, haunted)
            )
            await self._enter(race.id, host, None)

    async def _invitations(self, players):
        """Guests accept, decline and leave, while whoever hosts kicks, invites again and starts."""
        random, world = self._random, self._world
        host, ids = players[0], [who.player.id for who in players]
        wanted = NewRace(
            variant="thieves-rush",
            seats=3,
            countdown_s=0,
            listed=random.random() < 0.3,
            invite=ids[1:],
        )
        race = await self.insist(
            host, lambda s: s.custom_races.create(budget_of(s), host.player, wanted)
        )
        self._watch(race.id)

        async def meddle(who):
            me = who.player.id
            others = [id_ for id_ in ids if id_ != me]
            deeds = {
                "join": (4, lambda s: s.invitations.join(race.id, who.player)),
                "decline": (3, lambda s: s.invitations.decline(race.id, me)),
                "invite": (4, lambda s: s.invitations.invite(budget_of(s), race.id, me, others)),
                "kick": (7, lambda s: s.races.kick(race.id, me, Kick(random.choice([0, 1, 1, 2])))),
                "start": (2, lambda s: s.races.start(race.id, me)),
                "leave": (0.5, lambda s: s.races.leave(race.id, me)),
                "cancel": (0.3, lambda s: s.races.cancel(race.id, me)),
            }
            if random.random() < 0.6:
                self.play(race.id, who)
            while True:
                await world.pause(0.5)
                (deed,) = random.choices(list(deeds), [weight for weight, _ in deeds.values()])
                world.tally[f"deed {deed}"] += bool(await world.request(who, deeds[deed][1]))

        await asyncio.gather(*map(meddle, players))

    async def _walking_away(self, players):
        """The host resigns, and claims against rivals who play, vanish or never come."""
        host, *rivals = players
        ids = [who.player.id for who in rivals]
        wanted = NewRace(variant="thieves-rush", seats=len(players), countdown_s=0, invite=ids)
        race = await self.insist(
            host, lambda s: s.custom_races.create(budget_of(s), host.player, wanted)
        )
        self._watch(race.id)
        for who in players:
            await self.insist(who, lambda s, who=who: s.races.ready(race.id, who.player.id))
            if self._random.random() < 0.4:
                self.play(race.id, who)
        await self.insist(host, lambda s: s.races.resign(race.id, host.player.id))
        while True:
            await self.insist(host, lambda s: s.races.claim(race.id, host.player.id))
            self._world.tally["deed claim"] += 1

    async def _enter(self, race_id, who, line):
        self.play(race_id, who, line)
        await self._world.pause(0.2)
        await self.insist(who, lambda s: s.invitations.join(race_id, who.player))
        if self._random.random() < 0.15:
            await self._act(who, race_id, "leave")
            await self.insist(who, lambda s: s.invitations.join(race_id, who.player))
        await self.insist(who, lambda s: s.races.ready(race_id, who.player.id))

    def play(self, race_id, who, line=None):
        self._use(Device(self._world, race_id, who, line), within_s=0.5)
        if self._random.random() < 0.3:
            self._use(Device(self._world, race_id, who, line), within_s=2)

    def _watch(self, race_id):
        for _ in range(self._random.choice([0, 1, 1, 2])):
            self._use(Device(self._world, race_id, None), within_s=2)

    def _use(self, device, within_s):
        async def switch_on():
            await self._world.pause(within_s)
            await device.run()

        self.devices.append(device)
        self._tell(switch_on())

    async def _act(self, who, race_id, action):
        await self._world.request(who, lambda s: getattr(s.races, action)(race_id, who.player.id))

    async def insist(self, who, ask):
        while (answer := await self._world.request(who, ask)) is None:
            await self._world.pause(0.4)
        return answer

    def _tell(self, story):
        self.tasks.append(self._world.spawn(story))
