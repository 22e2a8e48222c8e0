/** What the server has said of this browser's player being banned. */

import { Store } from "../store.js";
import { session } from "./session.js";

export const banMessage = new Store(/** @type {string | null} */ (null));

let token = session.value?.token;
session.subscribe(() => {
  if (token !== session.value?.token) banMessage.set(null);
  token = session.value?.token;
});
