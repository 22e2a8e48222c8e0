/** The most urgent notice, floating over whatever page is open. */

import { accept } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { ActionButton } from "../ui/action-button.js";
import { duration } from "../ui/format.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { html, useState } from "../view.js";
import { Answer } from "./answer.js";
import { inbox } from "./inbox.js";
import { dismiss, listInView, notices, onScreen } from "./notices.js";
import { isAtStake } from "./stages.js";

/** @param {import("./notices.js").Notice} notice */
function destinationOf(notice) {
  if ("round" in notice) {
    const about = html`<bdi>${notice.round.name}</bdi>`;
    return { href: `#/tournament/${notice.subject}`, about, label: "Go to the tournament" };
  }
  const { title, variant, time_limit_s, capacity } = notice.race;
  const facts = [
    rulesOf(variant).name,
    duration(time_limit_s),
    capacity > 2 && `${capacity} seats`,
  ];
  const about = html`${title && html`<bdi>${title}</bdi> · `}${facts.filter(Boolean).join(" · ")}`;
  return { href: `#/race/${notice.subject}`, about, label: "Go to the table" };
}

/** @param {{overDialog?: boolean}} props */
export function Tray({ overDialog }) {
  const shown = useStore(onScreen);
  const listed = useStore(listInView) && !overDialog;
  const midGame = useStore(inbox)?.some((race) => shown.includes(race.race_id) && isAtStake(race));
  const [first, ...rest] = useStore(notices).filter(
    ({ subject, stage }) =>
      !shown.includes(subject) &&
      !(listed && stage === "invited") &&
      !(midGame && stage === "open"),
  );
  const [askedKey, ask] = useState("");
  if (!first) return null;
  const { key, stage, text, subject } = first;
  if (midGame && askedKey === key) {
    // Stay takes the place of Accept, so that a second tap leaves nothing.
    return html`<aside key=${key} class="tray" aria-label="Notice">
      <p class="row-main" role="alert"><b>Leave this game? Its clock runs on.</b></p>
      <div class="buttons fill">
        <${ActionButton} look="button small primary" action=${() => ask("")}>Stay<//>
        <${ActionButton} look="button small" action=${() => accept(subject)}>Leave<//>
      </div>
    </aside>`;
  }
  const { href, about, label } = destinationOf(first);
  return html`<aside key=${key} class="tray" aria-label="Notice">
    <span class="tray-icon"><${Icon} name="bell" /></span>
    <p class="row-main">
      <b>${text}${rest.length > 0 && html` <span class="tag">+${rest.length} more</span>`}</b>
      <small><a href=${href}>${about}</a></small>
    </p>
    <${ActionButton} look="icon-button" aria-label="Hide this notice" action=${() => dismiss(key)}>
      <${Icon} name="close" />
    <//>
    <div class="buttons fill">
      ${
        stage === "invited"
          ? html`<${Answer} id=${subject} look="button small" onAccept=${midGame ? () => ask(key) : undefined} />`
          : html`<a class="button small primary" href=${href}>${label}</a>`
      }
    </div>
  </aside>`;
}
