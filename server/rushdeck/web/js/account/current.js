/** Keeps the saved player current, since another device may rename them or sign them out. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { Store } from "../store.js";
import { tabHidden } from "../ui/tab.js";

const FRESH_MS = 30_000;

/** The id of the player, if this browser's storage is all that stands between them and a loss. */
export const atRisk = new Store(/** @type {string | null} */ (null));

let checkedAt = 0;

/** A request also finds out if the token was revoked. A ban, which may end, leaves it in place. */
export async function checkSession() {
  const asked = session.value;
  if (!asked) return;
  checkedAt = performance.now();
  /** @type {AccountSummary | null} */
  const summary = await get("me/summary").catch(() => null);
  if (!summary || session.value !== asked) return;
  atRisk.set(summary.recoverable ? null : summary.player.id);
  if (summary.player.name !== asked.player.name) session.set({ ...asked, player: summary.player });
}

export function checkSessionIfStale() {
  if (!tabHidden.value && performance.now() - checkedAt > FRESH_MS) checkSession();
}

export function followSession() {
  let token = session.value?.token;
  session.subscribe(() => {
    if (token !== session.value?.token) queueMicrotask(checkSession);
    token = session.value?.token;
  });
  tabHidden.subscribe(() => tabHidden.value || checkSession());
}
