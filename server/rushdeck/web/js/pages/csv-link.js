import { apiUrl, send } from "../api/http.js";
import { ActionButton } from "../ui/action-button.js";
import { html } from "../view.js";

/** @param {string} path */
async function download(path) {
  const response = await send("GET", path);
  const named = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "");
  const href = URL.createObjectURL(await response.blob());
  const name = named?.[1] ?? path.split("?")[0].split("/").at(-1);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may not have begun to read it yet.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A plain link cannot send the token, which a club's CSV needs.
 * @param {{path: string, needsToken: boolean}} props */
export const CsvLink = ({ path, needsToken }) =>
  needsToken
    ? html`<${ActionButton} look="link" action=${() => download(path)}>Download as CSV<//>`
    : html`<a href=${apiUrl(path)} download>Download as CSV</a>`;
