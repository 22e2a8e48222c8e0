/** The Hint button of a practice game. */

import { post } from "../api/http.js";
import { parseTransfer } from "../rules/moves.js";
import { play } from "../rules/play.js";
import { cardsAt, PLACES } from "../rules/position.js";
import { keyOf } from "../table/keyboard.js";
import { transferInWords } from "../table/suggestion.js";
import { Confirm } from "../ui/dialog.js";
import { useAction } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { toast } from "../ui/messages.js";
import { html, useLayoutEffect, useRef, useState } from "../view.js";

/** @import { LiveRace } from "../live/live-race.js" */
/** @import { Position } from "../rules/position.js" */

const WARNING =
  "This game will then set no record. A hint sees only the cards that you see, so it can be wrong.";

/** The same for two positions that look the same. @param {Position} position */
const signatureOf = (position) =>
  JSON.stringify([position.pass, PLACES.map((place) => cardsAt(position, place))]);

/** @param {Position} position @param {string | undefined} move */
function inWords(position, move) {
  if (!move) return `No useful move found.${position.canUndo ? " Try taking one back." : ""}`;
  const transfer = parseTransfer(move);
  if (!transfer) return move === "d" ? "Draw from the stock." : "Turn the waste over.";
  const { card, target } = transferInWords(position, transfer);
  return `Move ${card} ${target}.`;
}

/** Waits for the server to have every move. False if the connection is or gets lost first.
 * @param {LiveRace} live @returns {Promise<boolean>} */
const caughtUp = (live) =>
  new Promise((resolve) => {
    const check = () => {
      if (live.connection === "live" && !live.game?.advice) return;
      unsubscribe();
      resolve(live.connection === "live");
    };
    const unsubscribe = live.subscribe(check);
    check();
  });

/** `move` is the one to show, until the table changes.
 * @param {LiveRace} live @param {Race} race @param {Position} position */
export function useHint(live, race, position) {
  // The server's whole plan, by position. Planning afresh midway could undo its first half.
  const plan = useRef(/** @type {Map<string, string>} */ (new Map()));
  const [shownFor, showFor] = useState("");
  const [run, busy] = useAction();
  const isShown = shownFor !== "" && shownFor === signatureOf(position);
  useLayoutEffect(() => void (isShown || showFor("")), [isShown, shownFor]);

  /** Returns false if the player has moved on meanwhile. */
  async function fetchPlan() {
    if (!(await caughtUp(live))) throw new Error("A hint has to wait for the connection.");
    /** @type {Hint} */
    const { n, moves } = await post(`races/${race.id}/hint`);
    const { game } = live;
    if (!game?.advice || game.n !== n) return false;
    plan.current.clear();
    let before = game.position;
    for (const move of moves) {
      plan.current.set(signatureOf(before), move);
      before = play(game.rules, before, move);
    }
    return true;
  }

  async function give() {
    const { game } = live;
    if (!game || !(plan.current.has(signatureOf(game.position)) || (await fetchPlan()))) return;
    const key = signatureOf(game.position);
    showFor(key);
    toast(inWords(game.position, plan.current.get(key)));
  }

  return { move: isShown ? plan.current.get(shownFor) : undefined, busy, take: () => run(give) };
}

/** @param {{race: Race, hint: ReturnType<typeof useHint>, enabled: boolean}} props */
export function HintButton({ race, hint, enabled }) {
  const [asking, ask] = useState(false);
  const [agreed, agree] = useState(false);
  const take = () => {
    agree(true);
    hint.take();
  };
  const press = () => (agreed || race.hinted ? take() : ask(true));
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
      if (keyOf(event) === "h" && isPlain && !document.querySelector("dialog[open]")) press();
    };
    if (enabled) addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  return html`
    <button class="action take-hint" disabled=${!enabled} aria-busy=${hint.busy} onClick=${press}>
      <${Icon} name="bulb" /><span>Hint</span>
    </button>
    ${
      asking &&
      enabled &&
      html`<${Confirm} title="Take a hint?" text=${WARNING} confirm="Show a hint" cancel="Not now"
        tone="primary" onConfirm=${take} onClose=${() => ask(false)} />`
    }`;
}
