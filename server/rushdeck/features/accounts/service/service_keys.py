"""An operator's actions on service keys. They need only the database."""

from random import SystemRandom

from rushdeck.features.accounts import store
from rushdeck.features.accounts.model import clean_service_name
from rushdeck.features.audit.model import SHELL, Act
from rushdeck.features.audit.store import record
from rushdeck.features.players.model.secrets import SERVICE_KEY_PREFIX, new_service_key
from rushdeck.features.players.store import services
from rushdeck.features.players.store.services import ServiceKey
from rushdeck.infra.common.identifiers import new_id, token_hash
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import ErrorCode, Refusal


class ServiceKeys:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def create(self, name: str) -> tuple[ServiceKey, str]:
        """What is kept, and the secret."""
        random = SystemRandom()
        key = ServiceKey(new_id(random), clean_service_name(name), self._clock.now())
        secret = new_service_key(random)
        await self._db.write(store.create_service_key, key, token_hash(secret))
        return key, secret

    async def with_player_counts(self) -> list[tuple[ServiceKey, int]]:
        keys = await self._db.read(services.list_keys)
        return [(key, await self._db.read(services.count_players, key.service)) for key in keys]

    async def revoke(self, typed: str) -> list[ServiceKey]:
        """One key by its id or its secret, or all of a service's by its name."""
        if not typed.strip().startswith(SERVICE_KEY_PREFIX):
            chosen = clean_service_name(typed)
        elif key := await self._db.read(services.find_key, token_hash(typed.strip())):
            chosen = key.id
        else:
            raise Refusal(ErrorCode.NOT_FOUND, "That service key is wrong, or was revoked.")
        revoked = await self._db.write(store.revoke_service_keys, chosen, self._clock.now())
        if not revoked:
            raise Refusal(ErrorCode.NOT_FOUND, f"No service key has the name or id {chosen}.")
        return revoked

    async def sign_out_players(self, name: str) -> int:
        """Returns how many the service has."""
        service, count, after = clean_service_name(name), 0, ""
        while done := await self._db.write(
            store.sign_out_service_users, service, after, self._clock.now()
        ):
            count, after = count + len(done), done[-1]
        if not count:
            raise Refusal(ErrorCode.NOT_FOUND, f"No player came from a service named {service}.")
        await self._db.write(record, Act(SHELL, self._clock.now(), service), "sign_out_service")
        return count
