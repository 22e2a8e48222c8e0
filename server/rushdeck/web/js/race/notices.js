/** Notices over the table: auto-finish, a dead end, another window, and waits for the server. */

import { quickMatch } from "../api/start.js";
import { resignAfterQueue } from "../live/outbox.js";
import { describeQueue, isMove } from "../live/queue.js";
import { prefersReducedMotion } from "../preferences.js";
import { Confirm, guardInput } from "../ui/dialog.js";
import { useAction } from "../ui/hooks.js";
import { tagline } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { html, useEffect, useState } from "../view.js";
import { whyUnrated } from "./reasons.js";

/** @import { LiveRace } from "../live/live-race.js" */

/** Quick enough to cost little on the clock, and under the server's limit on messages. */
const FINISH_STEP_MS = 30;

/** The hint that is shown until the first move. @param {{rules: Rules, race: Race}} props */
export function Tip({ rules, race }) {
  const press = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
  return html`<p class="tip">
    <b>${tagline(rules)}</b>${press} a card to play it, or drag it. ${press} the deck to draw.
    ${race.unrated_reason !== "no_board" && html`<span>${race.tournament_id && race.capacity > 1 ? "Move within two minutes, or you forfeit the round." : whyUnrated(race)}</span>`}
  </p>`;
}

/** Plays the server's finishing line, a card at a time. @param {LiveRace} live */
export function useFinisher(live) {
  const [line, setLine] = useState(/** @type {string[] | null} */ (null));
  useEffect(() => {
    const { game } = live;
    if (!line || !game) return;
    const start = game.shownN;
    let played = 0;
    const step = () => {
      // A rejection takes moves back, and the rest of the line would not fit.
      const inSequence = game.shownN === start + played;
      if (inSequence && played < line.length) live.play(line[played++]);
      else setLine(null);
    };
    const timer = setInterval(step, prefersReducedMotion() ? FINISH_STEP_MS / 2 : FINISH_STEP_MS);
    return () => clearInterval(timer);
  }, [line]);
  return { running: line !== null, start: setLine };
}

/** @param {{live: LiveRace, race: Race, finisher: ReturnType<typeof useFinisher>}} props */
export function Notices({ live, race, finisher }) {
  const [run, busy] = useAction();
  const advice = live.game?.advice;
  const finish = advice?.finish;
  // The dead-end notice can be dismissed, because it may cover a long pile.
  const [dismissedAt, dismiss] = useState(-1);
  const n = live.game?.n ?? 0;
  const [playsOn, playOn] = useState(false);
  const searchAgain = async () => {
    await resignAfterQueue(race.id);
    await quickMatch(race.variant);
  };
  const unsent = describeQueue(live.game?.pending.filter(isMove) ?? []);
  let notice = null;
  let resigns = false;
  if (live.connection === "taken_over") {
    notice = html`
      <p><b>This game is open somewhere else.</b> Only one window can play it.</p>
      <button class="button primary" onClick=${() => live.open()}>Play here</button>`;
  } else if (live.remainingMs <= 0) {
    notice = html`<p>
      <b>Time is up.</b> Waiting for the server's result.
      ${unsent && ` It had not confirmed ${unsent}, which may not count.`}
    </p>`;
  } else if (live.game?.resigning) {
    notice = html`<p><b>Resigning.</b> Waiting for the server${unsent && ` to take ${unsent} first`}.</p>`;
  } else if (finish && !finisher.running) {
    notice = html`
      <p><b>Every card can go home.</b></p>
      <button class="button primary" onClick=${() => finisher.start(finish)}>
        <${Icon} name="bolt" />Finish for me
      </button>`;
  } else if (race.unrated_reason === "no_board" && !playsOn) {
    resigns = true;
    notice = html`
      <p>${whyUnrated(race)}</p>
      <button class="button" onClick=${() => playOn(true)}>Play on</button>
      <button class="button primary" aria-busy=${busy} onClick=${() => run(searchAgain)}>Find another rival</button>`;
  } else if (advice?.stuck && n !== dismissedAt) {
    resigns = true;
    notice = html`
      <p><b>A dead end.</b> No move leads to another card.</p>
      ${advice.can_undo && html`<button class="button" onClick=${() => live.play("u")}><${Icon} name="undo" />Undo</button>`}
      <button class="button primary" onClick=${() => live.resign()}>End with ${live.seat?.foundation} home</button>
      <button class="icon-button" aria-label="Hide this notice" onClick=${() => dismiss(n)}>
        <${Icon} name="close" />
      </button>`;
  }
  // A notice can appear under a finger that is tapping cards.
  return html`<div class="notices" role="status">
    ${notice && html`<div class="notice" key=${resigns} ref=${resigns ? guardInput : undefined}>${notice}</div>`}
  </div>`;
}

/** @param {{live: LiveRace, move: string}} props */
export const LosingMove = ({ live, move }) => html`
  <${Confirm} title="This move ends the game" confirm="Play it and end" cancel="Keep playing"
    text="It leaves no legal move, so the game is over at once and the move cannot be undone."
    onConfirm=${() => live.play(move, { consented: true })} onClose=${() => live.dismissLosingMove()} />`;
