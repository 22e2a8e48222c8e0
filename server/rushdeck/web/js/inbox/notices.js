/** The notices that the player has yet to deal with, in any of the site's tabs. */

import { Store, savedStore } from "../store.js";
import { tabHidden } from "../ui/tab.js";
import { useLayoutEffect } from "../view.js";
import { inbox, inboxRounds } from "./inbox.js";
import { roundNoticesOf } from "./round-notices.js";
import { noticesOf } from "./stages.js";

/** @typedef {import("./stages.js").Notice | import("./round-notices.js").RoundNotice} Notice */

/** A round becomes news as its time draws near, with no message from the server. */
const RECHECK_MS = 10_000;
/** Seeing its page does not settle these: one needs an answer, and the other is yet to happen. */
const LASTING = ["invited", "soon"];

const dismissed = savedStore("dismissed", /** @type {string[]} */ ([]));

export const notices = new Store(/** @type {Notice[]} */ ([]));
/** The ids of the races and tournaments that the page itself is showing. */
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

const allNotices = () => [
  ...noticesOf(inbox.value ?? []),
  ...roundNoticesOf(inboxRounds.value, Date.now()),
];

function update() {
  const open = allNotices().filter(({ key }) => !dismissed.value.includes(key));
  const seen = open.find(
    ({ stage, subject }) => !LASTING.includes(stage) && onScreen.value.includes(subject),
  );
  if (seen && !tabHidden.value) dismiss(seen.key);
  else notices.set(open);
}

/** Forgets what is no longer in the inbox, so that a second invitation to a lobby is news again. */
function prune() {
  if (!inbox.value) return;
  const keys = allNotices().map(({ key }) => key);
  dismissed.set(dismissed.value.filter((key) => keys.includes(key)));
}

inbox.subscribe(prune);
for (const source of [inbox, dismissed, onScreen, tabHidden]) source.subscribe(update);
setInterval(() => inboxRounds.value.length && update(), RECHECK_MS);
