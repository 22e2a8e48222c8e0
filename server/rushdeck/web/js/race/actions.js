/** The buttons beside the table, and the dialogs that they open. */

import { rulesOf } from "../api/variants.js";
import { CardFace } from "../cards/card.js";
import { describeQueue } from "../live/queue.js";
import { cardName } from "../rules/cards.js";
import { placed } from "../rules/position.js";
import { Appearance } from "../ui/appearance.js";
import { Confirm, Dialog, openDialogs } from "../ui/dialog.js";
import { plural } from "../ui/format.js";
import { HowToPlay } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { html, useEffect, useLayoutEffect, useState } from "../view.js";
import { HintButton } from "./hint.js";
import { policyOf } from "./kinds.js";

/**
 * @param {object} props
 * @param {import("../live/live-race.js").LiveRace} props.live
 * @param {Race} props.race
 * @param {import("../rules/position.js").Position} props.position
 * @param {boolean} props.inControl
 * @param {ReturnType<typeof import("./hint.js").useHint>} props.hint
 * @param {() => void} [props.onResults] Given once the player's game has ended.
 */
export function Actions({ live, race, position, inControl, hint, onResults }) {
  const rules = rulesOf(race.variant);
  const [shown, show] = useState("");
  const onClose = () => show("");
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    const help = (event) => event.key === "?" && !openDialogs.value.length && show("help");
    addEventListener("keydown", help);
    return () => removeEventListener("keydown", help);
  }, []);
  useLayoutEffect(onClose, [Boolean(onResults), race.status === "waiting", inControl]);

  /** @param {string} icon @param {string} text @param {() => void} action @param {boolean} enabled */
  const button = (icon, text, action, enabled = true) => html`
    <button class="action" disabled=${!enabled} onClick=${action}><${Icon} name=${icon} /><span>${text}</span></button>`;
  const unsent = describeQueue(live.game?.pending ?? []);
  const proviso = unsent && `, if ${unsent} can still be sent in time`;
  /** @type {Record<string, () => import("../view.js").Children>} */
  const dialogs = {
    help: () =>
      html`<${Dialog} look="wide" title=${rules.name} onClose=${onClose}><${HowToPlay} rules=${rules} /><//>`,
    appearance: () => html`<${Dialog} title="Appearance" onClose=${onClose}><${Appearance} /><//>`,
    waste: () =>
      html`<${Dialog} look="wide" title="The waste" onClose=${onClose}><${Waste} cards=${position.waste} /><//>`,
    resign: () => html`<${Confirm} title="Resign this game?" confirm="Resign" cancel="Keep playing"
      text="Your result will stand at ${plural(placed(position), "card")} home${proviso}. ${policyOf(race).resignWarning}"
      onConfirm=${() => live.resign()} onClose=${onClose} />`,
  };
  return html`<div class="actions">
    ${button("undo", "Undo", () => live.play("u"), inControl && position.canUndo)}
    ${policyOf(race).hasHints(race) && html`<${HintButton} race=${race} hint=${hint} enabled=${inControl} />`}
    ${button("eye", "Waste", () => show("waste"), position.waste.length > 0)}
    ${button("help", "Rules", () => show("help"))}
    ${button("sliders", "Style", () => show("appearance"))}
    ${onResults ? button("trophy", "Result", onResults) : button("flag", "Resign", () => show("resign"), inControl)}
    ${dialogs[shown]?.()}
  </div>`;
}

/** @param {{cards: string[]}} props */
const Waste = ({ cards }) => html`
  <p class="muted">${plural(cards.length, "card")}, from the top down. Only the first can be played.</p>
  <ol class="card-row">
    ${cards.toReversed().map((card) => html`<li aria-label=${cardName(card)}><${CardFace} card=${card} cut="small" /></li>`)}
  </ol>`;
