/** Keeps the saved player current, since another device may rename them or sign them out. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { Store } from "../store.js";
import { toast } from "../ui/messages.js";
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
  let before = session.value;
  session.subscribe(() => {
    const now = session.value;
    if (before?.token !== now?.token) queueMicrotask(checkSession);
    // Another tab can switch players, and so take this one's table away.
    if (before && now && before.player.id !== now.player.id) {
      toast(`You are signed in as ${now.player.name}.`);
    }
    before = now;
  });
  tabHidden.subscribe(() => tabHidden.value || checkSession());
}
