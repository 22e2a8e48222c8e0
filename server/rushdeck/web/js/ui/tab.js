/** The browser's tab: whether it is in view, and its title. */

import { site } from "../api/site.js";
import { Store } from "../store.js";

export const tabHidden = new Store(document.hidden);
document.addEventListener("visibilitychange", () => tabHidden.set(document.hidden));

export const pageTitle = new Store("");
/** Replaces the page's title unless it is empty. */
export const urgentTitle = new Store("");

function apply() {
  document.title = [urgentTitle.value || pageTitle.value, site.value.name]
    .filter(Boolean)
    .join(" · ");
}

pageTitle.subscribe(apply);
urgentTitle.subscribe(apply);
site.subscribe(apply);
