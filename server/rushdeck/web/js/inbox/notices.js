/** The notices that the player has yet to deal with, in any of the site's tabs. */

import { Store, savedStore } from "../store.js";
import { tabHidden } from "../ui/tab.js";
import { useLayoutEffect } from "../view.js";
import { inbox } from "./inbox.js";
import { noticesOf } from "./stages.js";

const dismissed = savedStore("dismissed", /** @type {string[]} */ ([]));

export const notices = new Store(/** @type {import("./stages.js").Notice[]} */ ([]));
/** The ids of the races that the page itself is showing. */
export const onScreen = new Store(/** @type {string[]} */ ([]));
/** Whether the front page's list of the player's races is in the viewport. */
export const listInView = new Store(false);

/** @param {string} key */
export const dismiss = (key) => dismissed.set([...dismissed.value, key]);

/** @param {string | undefined} id */
export function useOnScreen(id) {
  useLayoutEffect(() => {
    if (!id) return;
    onScreen.set([...onScreen.value, id]);
    return () => onScreen.set(onScreen.value.toSpliced(onScreen.value.indexOf(id), 1));
  }, [id]);
}

function update() {
  const open = noticesOf(inbox.value ?? []).filter(({ key }) => !dismissed.value.includes(key));
  // Seeing a race is enough, except for an invitation, which needs an answer.
  const seen = open.find(
    ({ stage, race }) => stage !== "invited" && onScreen.value.includes(race.race_id),
  );
  if (seen && !tabHidden.value) dismiss(seen.key);
  else notices.set(open);
}

/** Forgets what is no longer in the inbox, so that a second invitation to a lobby is news again. */
function prune() {
  if (!inbox.value) return;
  const keys = noticesOf(inbox.value).map(({ key }) => key);
  dismissed.set(dismissed.value.filter((key) => keys.includes(key)));
}

inbox.subscribe(prune);
for (const source of [inbox, dismissed, onScreen, tabHidden]) source.subscribe(update);
