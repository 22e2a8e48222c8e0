import { savedStore } from "../store.js";

/** Who this browser plays as. */
export const session = savedStore("session", /** @type {Credentials | null} */ (null));
