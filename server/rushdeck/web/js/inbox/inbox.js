/** The player's unfinished races and invitations, kept current by one socket for each tab. */

import { socketUrl } from "../api/http.js";
import { session } from "../api/session.js";
import { LiveSocket } from "../live/socket.js";
import { Store } from "../store.js";

/** Each heartbeat makes the server read the inbox, and every open tab sends them. */
const IDLE_MS = 60_000;

/** Null until the server has answered, and without a player. */
export const inbox = new Store(/** @type {InboxRace[] | null} */ (null));

export function followInbox() {
  /** @type {string | undefined} */
  let token;
  const socket = new LiveSocket({
    url: socketUrl("me/ws"),
    idleMs: IDLE_MS,
    token: () => token,
    onMessage: (message) => message.type === "inbox" && inbox.set(message.races),
    onConnection: (connection) => connection === "unauthorized" && session.set(null),
  });
  const followSession = () => {
    if (token === session.value?.token) return;
    token = session.value?.token;
    inbox.set(null);
    if (token) socket.open();
    else socket.close();
  };
  session.subscribe(followSession);
  followSession();
}
