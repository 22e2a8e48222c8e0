/** The player's unfinished races, invitations and rounds, kept current by one socket for each tab. */

import { checkSession, checkSessionIfStale } from "../account/current.js";
import { socketUrl } from "../api/http.js";
import { session } from "../api/session.js";
import { tournamentNames } from "../api/tournaments.js";
import { LiveSocket } from "../live/socket.js";
import { Store } from "../store.js";

/** Each heartbeat makes the server read the inbox, and every open tab sends them. */
const IDLE_MS = 60_000;

/** Null until the server has answered, and without a player. */
export const inbox = new Store(/** @type {InboxRace[] | null} */ (null));
export const inboxRounds = new Store(/** @type {InboxRound[]} */ ([]));

/** @param {{races: InboxRace[], rounds: InboxRound[]}} message */
function receive({ races, rounds }) {
  checkSessionIfStale();
  for (const { tournament_id, name } of rounds) tournamentNames.set(tournament_id, name);
  inboxRounds.set(rounds);
  inbox.set(
    races.map((race) => ({
      ...race,
      // A round's race has no title of its own.
      title: race.title ?? tournamentNames.get(race.tournament_id ?? "") ?? null,
      inRound: rounds.find(({ race_id }) => race_id === race.race_id),
    })),
  );
}

export function followInbox() {
  /** @type {string | undefined} */
  let token;
  const socket = new LiveSocket({
    url: socketUrl("me/ws"),
    idleMs: IDLE_MS,
    token: () => token,
    onMessage: (message) => message.type === "inbox" && receive(message),
    onConnection: (connection) => connection === "unauthorized" && checkSession(),
  });
  const followSession = () => {
    if (token === session.value?.token) return;
    token = session.value?.token;
    inboxRounds.set([]);
    inbox.set(null);
    if (token) socket.open();
    else socket.close();
  };
  session.subscribe(followSession);
  followSession();
}
