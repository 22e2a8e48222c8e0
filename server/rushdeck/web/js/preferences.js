/** The player's preferences, saved in this browser. */

import { savedStore } from "./store.js";

const DEFAULTS = {
  theme: "auto",
  fourColours: false,
  variant: "double-gold-rush",
  bot: "medium",
  sound: false,
  tableMuted: false,
  learned: false,
};

export const preferences = savedStore("preferences", DEFAULTS);

/** @param {Partial<typeof DEFAULTS>} change */
export const prefer = (change) => preferences.set({ ...preferences.value, ...change });

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function apply() {
  const root = document.documentElement;
  root.dataset.theme = preferences.value.theme;
  root.classList.toggle("four-colours", preferences.value.fourColours);
}

preferences.subscribe(apply);
apply();
