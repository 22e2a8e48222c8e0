/** Short messages: toasts for everybody, announcements for screen readers only. */

import { Store } from "../store.js";

const TOAST_MS = 3200;
const ANNOUNCEMENTS_KEPT = 3;

export const currentToast = new Store("");
let hiding = 0;

/** @param {string} text */
export function toast(text, durationMs = TOAST_MS) {
  currentToast.set(text);
  clearTimeout(hiding);
  hiding = setTimeout(() => currentToast.set(""), durationMs);
}

/** @param {string} text @returns {HTMLElement} To remove once it is no longer true. */
export function announce(text) {
  const region = document.getElementById("announcer");
  // A new element is read out even if it repeats the last one's words.
  const line = Object.assign(document.createElement("p"), { textContent: text });
  region?.append(line);
  if (region && region.childElementCount > ANNOUNCEMENTS_KEPT) region.firstElementChild?.remove();
  return line;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
