"""Announces each public race as it finishes, from `GET /results`.

    python examples/announce_results.py [SERVER]

To post to a chat instead, change `announce`.
"""

import asyncio
import contextlib
import math
import sys

from rushdeck.client import DEFAULT_SERVER, Client, ClientError
from rushdeck.protocol import Race
from rushdeck.rules import DECK_SIZE


def announce(server: str, race: Race) -> None:
    ranked = sorted(race.seats, key=lambda seat: seat.rank or 0)
    places = ", ".join(f"{s.rank}. {s.player.name} ({s.foundation}/{DECK_SIZE})" for s in ranked)
    print(f"{race.variant}: {places} {server}/#/race/{race.id}", flush=True)


async def main(server: str = DEFAULT_SERVER) -> None:
    # With endless patience it outlasts a restart of the server, and misses no result.
    async with Client(server, patience_s=math.inf) as client:
        now = (await client.results(cursor="latest")).next
        print(f"Following the results of {client.address.base_url}", flush=True)
        async for race in client.follow_results(cursor=now):
            announce(client.address.base_url, race)


if __name__ == "__main__":
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(main(*sys.argv[1:2]))
    except ClientError as error:
        sys.exit(str(error))
