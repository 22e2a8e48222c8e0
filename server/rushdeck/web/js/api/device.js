/** A random id for this browser, which outlasts signing out. It goes only with an attempt at a
 * shared deal, so that a moderator can see when one browser played that deal under two names. */

import { savedStore } from "../store.js";

const device = savedStore("device", "");

export function deviceId() {
  if (!device.value) device.set(crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return device.value;
}
