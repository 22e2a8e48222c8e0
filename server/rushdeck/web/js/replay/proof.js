/** The badge that says whether this browser found the seed to match the commitment. */

import { commitment } from "../rules/deal.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icons.js";
import { html, useState } from "../view.js";

const VERDICTS = {
  sealed: {
    icon: "lock",
    title: "Deal not checked yet",
    text: "The seed is secret until its day or round is over, so this browser cannot check it yet.",
  },
  checked: {
    icon: "shield",
    title: "Deal checked by your browser",
    text: "The commitment was published before play, and the seed after. This browser hashed the seed, got the commitment, and dealt these cards from the seed itself.",
  },
  failed: {
    icon: "warning",
    title: "The seed does not match",
    text: "This browser hashed the seed and did not get the commitment. Do not trust this race.",
  },
};

/** @param {{rules: Rules, replay: Replay}} props */
export function Proof({ rules, replay }) {
  const [open, setOpen] = useState(false);
  const { seed, race } = replay;
  const matches = seed !== null && commitment(rules, seed) === race.commitment;
  const verdict = seed === null ? "sealed" : matches ? "checked" : "failed";
  const { icon, title, text } = VERDICTS[verdict];
  const plain = verdict === "checked" && !isSecureContext;
  return html`
    <button class="proof ${verdict}" onClick=${() => setOpen(true)}>
      <${Icon} name=${icon} />${title}${plain && ", over plain HTTP"}
    </button>
    ${
      open &&
      html`<${Dialog} title=${title} onClose=${() => setOpen(false)}>
        <p>${text}</p>
        ${plain && html`<p>This page came over plain HTTP, so the browser cannot vouch for the code that did the checking.</p>`}
        <dl class="hashes">
          <dt>Commitment</dt><dd><code>${race.commitment}</code></dd>
          ${seed !== null && html`<dt>Seed</dt><dd><code>${seed}</code></dd>`}
        </dl>
        <p class="muted">To check every move as well, give this page's address to <code>rushdeck verify</code>.</p>
      <//>`
    }`;
}
