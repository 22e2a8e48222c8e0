"""A server with some players in some situation, and a good request for every route."""

from dataclasses import replace

from rushdeck.features.accounts.service.service_keys import ServiceKeys
from rushdeck.features.players.store.players import add_token
from rushdeck.features.races.store.read import load_race
from rushdeck.infra.common.days import DAY_MS
from rushdeck.infra.common.times import to_datetime
from tests.support.api import Guest
from tests.support.deals import stock_pool
from tests.support.moderation import plant_evidence

VARIANT = "thieves-rush"
PASSWORD = "correct horse"
BODIES = {
    "create_race": {"variant": VARIANT},
    "add_bot": {"strength": "easy"},
    "invite": {"players": ["a" * 20]},
    "kick": {"seat": 1},
    "create_club": {"name": "Night Owls"},
    "rename_club": {"name": "Early Birds"},
    "join_club": {"invite_code": "wrong"},
    "set_role": {"role": "admin"},
    "create_tournament": {"name": "Cup", "variant": VARIANT, "rounds": [{"window_s": 3600}]},
    "change_tournament": {"name": "Plate"},
    "start_round": {"round": 1},
    "end_round": {"round": 1},
    "announce": {"text": "Good luck."},
    "make_move": {"n": 2, "move": "d"},
    "find_race": {"variant": VARIANT},
    "create_player": {"name": "Newcomer"},
    "change_account": {"bot": True},
    "set_password": {"password": PASSWORD},
    "sign_in_external_user": {"external_id": "1", "name": "Visitor"},
    "sign_in": {"name": "Owner", "password": PASSWORD},
}
"""By the name of the operation."""
QUERIES = {"find_players": {"name": "Own"}}

A_DRAW = r'"waste":\["|"move":"d"'


async def service_key(server, name="forum"):
    """As a caller."""
    key, secret = await ServiceKeys(server.db, server.clock).create(name)
    return Guest(key.id, key.service, secret)


async def read_token(server, player):
    """As a caller."""
    return replace(player, token=(await server.post("/me/tokens", player, scope="read"))["token"])


class Scene:
    """`owners_secret` is a pattern that an answer matches only if it shows what is the owner's.

    `seed` is that of the race, if it is sealed.
    """

    @classmethod
    async def set(cls, server, setting):
        self = cls()
        self.server, self.race, self.seed, self.token_id = server, {"id": "none"}, None, "none"
        self.owner, self.rival, self.stranger = [
            await server.sign_up(name) for name in ("Owner", "Rival", "Stranger")
        ]
        self.club, self.named, self.query = {"id": "none"}, self.owner, None
        self.tournament, self.unwanted = {"id": "none"}, self.stranger
        await stock_pool(server.db, VARIANT)
        self.owners_secret = await getattr(self, f"_{setting}")()
        return self

    @property
    def path_parts(self):
        return {
            "race_id": self.race["id"],
            "player_id": self.named.id,
            "club_id": self.club["id"],
            "tournament_id": self.tournament["id"],
            "round": "1",
            "report_id": "1",
            "token_id": self.token_id,
            "variant": VARIANT,
            "seat": "0",
            "n": "1",
            "day": self.race.get("day") or "today",
            "week": "current",
            "month": "current",
        }

    def body(self, name):
        naming_players = {
            "invite": {"players": [self.stranger.id]},
            "admit_entrant": {"player": self.rival.id},
            "kick_entrant": {"player": self.rival.id},
            "strike_result": {"player": self.owner.id, "round": 1},
            "create_report": {"player": self.owner.id, "reason": "Rude."},
            "create_strike": {"race_id": self.race["id"], "seat": 0, "reason": "A script."},
            "create_ban": {"player": self.unwanted.id, "reason": "Rude."},
            "rename_player": {"player": self.owner.id, "name": "Polite", "reason": "Rude."},
        }
        return (BODIES | naming_players).get(name)

    async def new_device(self):
        """The owner with another token, and its id."""
        token, stored = self.server.services.players.mint_token()
        await self.server.db.write(add_token, self.owner.id, stored, self.server.clock.now())
        return replace(self.owner, token=token), stored.id

    async def revoked_device(self):
        device, token_id = await self.new_device()
        assert (await self.server.request("DELETE", f"/me/tokens/{token_id}", device)).is_success
        return device

    async def new_organiser(self):
        """Their tournament is too far off to take a deal."""
        organiser = await self.server.sign_up()
        opens_at = to_datetime(self.server.clock.now() + 2 * DAY_MS).isoformat()
        wanted = BODIES["create_tournament"] | {"rounds": [{"opens_at": opens_at}]}
        await self.server.post("/tournaments", organiser, **wanted)
        return organiser

    async def _empty(self):
        return self.owner.id

    async def _password(self):
        await self.server.request("PUT", "/me/password", self.owner, json=BODIES["set_password"])
        return self.owner.id

    async def _devices(self):
        _, self.token_id = await self.new_device()
        return self.token_id

    async def _lobby(self):
        """An unlisted race's id is its invitation."""
        self.race = await self.server.lobby([self.owner, self.rival], seats=9)
        await self._note_seed()
        return self.race["id"]

    async def _inviting(self):
        self.race = await self.server.lobby([self.owner], seats=3, invite=[self.rival.id])
        await self._note_seed()
        return self.race["id"]

    async def _blocking(self):
        """Whom the owner has blocked is theirs to know."""
        blocked = await self.server.sign_up()
        await self.server.request("PUT", f"/me/blocks/{blocked.id}", self.owner)
        return blocked.id

    async def _club(self):
        """The rival is a member. The invite code is the owner's to know."""
        self.club = await self.server.post("/clubs", self.owner, name="Night Owls")
        await self._join_club(self.rival)
        return '"invite_code":"'

    async def _club_of_three(self):
        """The path names the third member."""
        secret, self.named = await self._club(), await self.server.sign_up()
        await self._join_club(self.named)
        return secret

    async def _club_board(self):
        secret = await self._club()
        self.query = {"club": self.club["id"]}
        return secret

    async def _join_club(self, player):
        path = f"/clubs/{self.club['id']}/join"
        await self.server.post(path, player, invite_code=self.club["invite_code"])

    async def _tournament(self, **settings):
        """The owner organises it and the rival has entered. The path names somebody else."""
        await stock_pool(self.server.db, VARIANT, copies=3)
        wanted = BODIES["create_tournament"] | settings
        self.tournament = await self.server.post("/tournaments", self.owner, **wanted)
        self.named = await self.server.sign_up()
        await self._in_tournament(self.rival, "join")
        return '"can_organise":true'

    async def _club_tournament(self):
        await self._club()
        return await self._tournament(club=self.club["id"])

    async def _round_unplayed(self):
        await self._tournament()
        await self._in_tournament(self.owner, "start")
        return A_DRAW

    async def _round_open(self):
        """The owner has played it too, and the rival has yet to."""
        await self._tournament()
        await self._in_tournament(self.owner, "join")
        await self._in_tournament(self.owner, "start")
        self.race = await self._in_tournament(self.owner, "rounds/1/attempt")
        self.server.clock.advance(self.race["countdown_s"])
        await self._act(self.owner, "moves", n=1, move="d")
        await self._act(self.owner, "resign")
        await self._note_seed()
        return A_DRAW

    async def _commentated(self):
        """The stranger is the commentator."""
        await self._round_open()
        path = f"/tournaments/{self.tournament['id']}/commentators/{self.stranger.id}"
        assert (await self.server.request("PUT", path, self.owner)).is_success
        return A_DRAW

    async def _round_over(self):
        await self._round_open()
        await self._in_tournament(self.owner, "end-round")
        self.seed = None
        return A_DRAW

    async def _in_tournament(self, player, action):
        return await self.server.post(f"/tournaments/{self.tournament['id']}/{action}", player)

    async def _deserted(self):
        """The owner has ended, and the others have been away for long enough."""
        await self._running()
        await self._act(self.owner, "resign")
        await self.server.pass_time(1)
        await self.server.pass_time(120)
        self.seed = None
        return A_DRAW

    async def _queued(self):
        self.race = await self.server.post("/matchmaking", self.owner, variant=VARIANT)
        await self._note_seed()
        return A_DRAW

    async def _practising(self):
        self.race = await self.server.race([self.owner])
        await self._note_seed()
        return '"moves":'

    async def _running(self):
        self._third = await self.server.sign_up()  # Without them, the other two could end it.
        self.race = await self.server.race([self.owner, self.rival, self._third])
        await self._note_seed()
        await self._act(self.owner, "moves", n=1, move="d")
        return A_DRAW

    async def _finished(self):
        await self._running()
        for player in (self.owner, self.rival, self._third):
            await self._act(player, "resign")
        self.seed = None
        return self.race["id"]

    async def _rematched(self):
        await self._finished()
        return (await self._act(self.owner, "rematch"))["id"]

    async def _attempting(self):
        self.race = await self.server.post(f"/daily/{VARIANT}/today/attempt", self.owner)
        await self._note_seed()
        return self.race["id"]

    async def _attempted(self):
        """The owner and the rival have both finished today's challenge."""
        for player in (self.rival, self.owner):
            self.race = await self.server.post(f"/daily/{VARIANT}/today/attempt", player)
            self.server.clock.advance(self.race["countdown_s"])
            await self._act(player, "moves", n=1, move="d")
            await self._act(player, "resign")
        await self._note_seed()
        return A_DRAW

    async def _reported(self):
        """The owner's attempt has evidence and a report. A ban is for somebody who never asks."""
        secret, self.unwanted = await self._attempted(), await self.server.sign_up()
        await plant_evidence(self.server, self.race)
        case = {"player": self.owner.id, "race_id": self.race["id"], "reason": "Too fast."}
        await self.server.post("/reports", self.rival, **case)
        return secret

    async def _archived(self):
        """The secret is the owner's race itself: its bare id is public if they win the tie."""
        await self._attempted()
        await self.server.pass_time(86_400)
        self.seed = None
        return f'"id":"{self.race["id"]}"'

    async def _act(self, player, action, **body):
        return await self.server.post(f"/races/{self.race['id']}/{action}", player, **body)

    async def _note_seed(self):
        self.seed = (await self.server.db.read(load_race, self.race["id"])).seed
