"""Players for the users of a site that has its own accounts."""

from random import Random

from rushdeck.features.accounts.model import check_external_id
from rushdeck.features.players.model.names import clean_name
from rushdeck.features.players.service.players import Players
from rushdeck.features.players.store import services
from rushdeck.features.players.store.services import ServiceKey
from rushdeck.infra.common.identifiers import new_id, token_hash
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import Credentials, ErrorCode, ExternalUser, Player, Refusal

ServiceCaller = ServiceKey
"""A site whose key is good."""


class ExternalUsers:
    def __init__(
        self, db: Database, clock: Clock, random: Random, limits: Limits, players: Players
    ) -> None:
        self._db, self._clock, self._random, self._players = db, clock, random, players
        self._sign_ups = RateLimiter.hourly(
            clock, "new players from this service", limits.service_sign_ups_per_hour
        )

    async def authenticate(self, key: str) -> ServiceCaller:
        found = await self._db.read_quick(services.find_key, token_hash(key))
        if found is None:
            message = "This needs a service key that has not been revoked, as the bearer token."
            raise Refusal(ErrorCode.UNAUTHORIZED, message)
        return found

    async def sign_in(self, key: ServiceCaller, user: ExternalUser) -> tuple[Credentials, bool]:
        """Also returns whether the player is new."""
        check_external_id(user.external_id)
        token, kept = self._players.mint_token(key.service)
        kept, now = kept._replace(origin="service"), self._clock.now()
        if player := await self._db.write(services.sign_in_user, key, user.external_id, kept, now):
            return Credentials(player, token), False
        new = Player(new_id(self._random), clean_name(user.name), user.bot)
        self._sign_ups.spend(key.service)
        player = await self._db.write(services.sign_up_user, key, user.external_id, new, kept, now)
        return Credentials(player, token), player.id == new.id
