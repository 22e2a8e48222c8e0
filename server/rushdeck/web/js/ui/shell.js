/** The header and footer around every page but the table. */

import { ContactLink } from "../account/sign-in.js";
import { SignedOutNotice } from "../account/signed-out.js";
import { UsedCodeNotice } from "../account/used-code.js";
import { session } from "../api/session.js";
import { site } from "../api/site.js";
import { stalled } from "../live/outbox.js";
import { route } from "../router.js";
import { html, useState } from "../view.js";
import { Appearance } from "./appearance.js";
import { Dialog } from "./dialog.js";
import { useStore } from "./hooks.js";
import { Icon } from "./icons.js";
import { Avatar } from "./player.js";
import { Logo } from "./scenery.js";

const SECTIONS = [
  { href: "#/", text: "Play", pages: [undefined, "new", "race"] },
  {
    href: "#/tournaments",
    text: "Tournaments",
    pages: ["tournament", "tournaments", "club", "clubs"],
  },
  { href: "#/daily", text: "Leaderboards", pages: ["daily", "leaderboards", "solution"] },
  { href: "#/rules", text: "How to play", pages: ["rules"] },
];

function UnsentNotice() {
  const unsent = useStore(stalled);
  if (!unsent) return null;
  return html`<p class="callout" role="status">
    <span><b>Waiting to send ${unsent}.</b> Keep this tab open until the connection is back.</span>
  </p>`;
}

/** @param {{width?: "narrow" | "wide", children: import("../view.js").Children}} props */
export function Shell({ width, children }) {
  const player = useStore(session)?.player;
  const [page] = route.value.path;
  const [styling, setStyling] = useState(false);
  return html`<div class="shell">
    <header class="masthead">
      <a class="brand" href="#/"><${Logo} /><bdi>${site.value.name}</bdi></a>
      <nav aria-label="Main">
        ${SECTIONS.map(
          ({ href, text, pages }) =>
            html`<a href=${href} aria-current=${pages.includes(page) && "page"}>${text}</a>`,
        )}
      </nav>
      <button class="icon-button" aria-label="Appearance" onClick=${() => setStyling(true)}>
        <${Icon} name="sliders" />
      </button>
      ${
        player
          ? html`<a class="whoami player" href="#/player/${player.id}">
              <${Avatar} player=${player} /><bdi>${player.name}</bdi>
            </a>`
          : html`<a class="button small" href="#/account">Sign in</a>`
      }
    </header>
    <main class="page ${width ?? ""}" tabindex="-1">
      <${SignedOutNotice} /><${UsedCodeNotice} /><${UnsentNotice} />${children}
    </main>
    <footer class="colophon">
      <span>Every deal is fixed before play, and can be checked after.</span>
      <${ContactLink} />
      <a href="docs">API for bots and builders</a>
    </footer>
    ${styling && html`<${Dialog} title="Appearance" onClose=${() => setStyling(false)}><${Appearance} /><//>`}
  </div>`;
}
