/** The guided game. It runs in the browser alone, so it needs no name and has no clock. */

import { practise } from "../api/start.js";
import { rulesOf, variants } from "../api/variants.js";
import { prefer } from "../preferences.js";
import { redirect } from "../router.js";
import { DECK_SIZE } from "../rules/cards.js";
import { placed } from "../rules/position.js";
import { Table } from "../table/table.js";
import { Appearance } from "../ui/appearance.js";
import { DialogButton } from "../ui/dialog.js";
import { useObservable, useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { toast } from "../ui/messages.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { html, useCallback, useEffect, useLayoutEffect, useMemo, useRef } from "../view.js";
import { GuidedGame } from "./guided-game.js";
import { Instruction } from "./instruction.js";
import { LESSONS } from "./lessons.js";

const FINISH_STEP_MS = 90;

/** @param {{args: string[]}} props */
export function GuidePage({ args: [variant] }) {
  const rules = rulesOf(variant);
  const lesson = LESSONS[rules.id];
  useLayoutEffect(() => void (lesson || redirect(`#/rules/${rules.id}`)), []);
  return lesson && html`<${Guide} rules=${rules} lesson=${lesson} />`;
}

/** @param {{rules: Rules, lesson: import("./lessons.js").Lesson}} props */
function Guide({ rules, lesson }) {
  useTitle(`Learn ${rules.name}`);
  const game = useObservable(useMemo(() => new GuidedGame(rules, lesson), []));
  const { position, step, isFinishing } = game;
  const isWon = placed(position) === DECK_SIZE;
  const inControl = !isWon && !isFinishing;
  const play = useCallback((/** @type {string} */ move) => {
    if (!game.play(move)) toast("That is allowed too, but follow the guide for now.");
  }, []);
  useEffect(() => {
    const timer = isFinishing && setInterval(() => game.placeOne(), FINISH_STEP_MS);
    return () => clearInterval(timer || 0);
  }, [isFinishing]);
  useEffect(() => void (isWon && prefer({ variant: rules.id, learned: true })), [isWon]);

  return html`<main class="game guide felt ${sceneClass(rules)}" tabindex="-1">
    <header class="guide-head">
      <a class="icon-button" href="#/" aria-label="Home"><${Icon} name="back" /></a>
      <h1>Learn ${rules.name}</h1>
    </header>
    <section class="coach" aria-label="Guide">
      <progress aria-label="Steps done" value=${game.stepsDone + Number(isWon)} max=${lesson.steps.length + 1} />
      <div aria-live="polite" aria-atomic="true">
        ${step && html`<h2>${step.title}</h2><p>${step.text}</p><${Instruction} position=${position} step=${step} />`}
        ${!step && !isWon && html`<h2>Bring the rest home</h2><p>Play on by yourself, or let the game do it. It offers that whenever every card can go home.</p>`}
        ${isWon && html`<h2>Every card home!</h2><p>In a race, everybody gets the same deal. Most cards home wins, and then whoever was first.</p>`}
      </div>
    </section>
    <div class="stage">
      <${Scenery} rules=${rules} />
      <${Table} rules=${rules} position=${position} label="Your table" own
        suggestion=${step?.move} onMove=${inControl ? play : undefined} />
      ${isWon ? html`<${WhatNext} rules=${rules} />` : game.canFinish && !isFinishing && html`<${Finish} game=${game} />`}
    </div>
    <div class="actions">
      <button class="action" data-suggested=${step?.move === "u" || undefined}
        disabled=${!inControl || !position.canUndo} onClick=${() => play("u")}>
        <${Icon} name="undo" /><span>Undo</span>
      </button>
      <${DialogButton} look="action" title="Appearance" draw=${() => html`<${Appearance} />`}>
        <${Icon} name="sliders" /><span>Style</span>
      <//>
      <a class="action" href="#/"><${Icon} name="close" /><span>Leave</span></a>
    </div>
  </main>`;
}

/** It takes the focus, so that a player who uses keys need not walk to it.
 * @param {{children: import("../view.js").Children}} props */
function Offer({ children }) {
  const notice = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => notice.current?.querySelector("button")?.focus(), []);
  return html`<div class="notices"><div ref=${notice} class="notice">${children}</div></div>`;
}

/** @param {{game: GuidedGame}} props */
const Finish = ({ game }) => html`<${Offer}>
  <button class="button primary" onClick=${() => game.finish()}><${Icon} name="bolt" />Finish for me</button>
<//>`;

/** @param {{rules: Rules}} props */
function WhatNext({ rules }) {
  const [run, busy] = usePlayerAction();
  const others = variants.filter(({ id }) => id !== rules.id && LESSONS[id]);
  return html`<${Offer}>
    <button class="button primary" aria-busy=${busy}
      onClick=${() => run(() => practise({ variant: rules.id }))}>Practise a whole deal, with hints</button>
    ${others.map(({ id, name }) => html`<a class="button" href="#/learn/${id}">Learn ${name}</a>`)}
  <//>`;
}
