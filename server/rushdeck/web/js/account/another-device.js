/** A link, a QR code and a code to type, any one of which signs another device in. */

import { encode } from "../../vendor/uqr.js";
import { post } from "../api/http.js";
import { shareable } from "../router.js";
import { InviteLink } from "../ui/forms.js";
import { useResource } from "../ui/hooks.js";
import { whenLoaded } from "../ui/states.js";
import { html, useEffect, useState } from "../view.js";

const CODE_LIFE_MS = 600_000;

/** @param {{text: string}} props */
function QrCode({ text }) {
  const { size, data } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return html`<svg class="qr-code" viewBox="0 0 ${size} ${size}" role="img" aria-label="QR code of the sign-in link">
    <rect width=${size} height=${size} fill="#fff" /><path d=${squares.join("")} fill="#000" />
  </svg>`;
}

export function AnotherDevice() {
  const [round, setRound] = useState(0);
  /** @type {import("../ui/hooks.js").Resource<{code: string}>} */
  const made = useResource(() => post("me/sign-in-codes"), [round]);
  return whenLoaded(
    made,
    ({ code }) => html`<${Code} key=${code} code=${code} renew=${() => setRound(round + 1)} />`,
  );
}

/** @param {{code: string, renew: () => void}} props */
function Code({ code, renew }) {
  const [hasExpired, setExpired] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), CODE_LIFE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (hasExpired) {
    return html`<p role="status">That code has expired.</p>
      <button class="button primary" onClick=${renew}>Get a new code</button>`;
  }
  const hash = `#/sign-in?code=${code}`;
  return html`<div class="device-code">
    <${QrCode} text=${shareable(hash)} />
    <div class="stack">
      <p>Scan this with your other device, open the link on it, or type the code under Sign in. It works once, for ten minutes. <b>Whoever uses it plays as you.</b></p>
      <code class="secret">${code}</code>
      <${InviteLink} label="Sign-in link" hash=${hash} copied="Link copied. Keep it to yourself." />
    </div>
  </div>`;
}
