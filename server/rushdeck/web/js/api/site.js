/** What the operator says of this site. It is loaded once, before any page is drawn. */

import { Store } from "../store.js";
import { get, hasCode } from "./http.js";

export const site = new Store(
  /** @type {Site} */ ({ name: "Rushdeck", contact: null, sign_up_open: true }),
);

export async function loadSite() {
  try {
    site.set(await get("site"));
  } catch (error) {
    // During an upgrade, an older server may answer.
    if (!hasCode(error, "not_found")) throw error;
  }
}
