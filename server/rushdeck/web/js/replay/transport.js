/** Play, pause, step and scrub through a replay's steps. */

import { clock } from "../ui/format.js";
import { Choice } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { html, useLayoutEffect, useState } from "../view.js";

const SPEEDS = ["1", "2", "4", "8"].map((speed) => [speed, `${speed}×`]);
/** Playback shortens any longer gap between two moves to this. */
const LONGEST_PAUSE_MS = 2000;

/** @param {{steps: {atMs: number}[], step: number, onStep: (step: number) => void}} props */
export function Transport({ steps, step, onStep }) {
  const last = steps.length - 1;
  const [playRequested, setPlayRequested] = useState(false);
  const [speed, setSpeed] = useState("2");
  const playing = playRequested && step < last;

  useLayoutEffect(() => {
    if (!playing) return setPlayRequested(false);
    const gapMs = Math.min(steps[step + 1].atMs - steps[step].atMs, LONGEST_PAUSE_MS);
    const timer = setTimeout(() => onStep(step + 1), gapMs / Number(speed));
    return () => clearTimeout(timer);
  }, [playing, step, speed, steps]);

  /** @param {number} to */
  const seek = (to) => {
    setPlayRequested(false);
    onStep(Math.min(Math.max(to, 0), last));
  };
  const toggle = () => {
    if (step === last) onStep(0);
    setPlayRequested(!playing);
  };
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const press = ({ key, target, altKey, metaKey }) => {
      if (altKey || metaKey || (target instanceof Element && target.matches("input, select")))
        return;
      if (key === "ArrowLeft" || key === "ArrowRight") seek(step + (key === "ArrowLeft" ? -1 : 1));
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });

  /** @param {string} icon @param {string} label @param {number} to */
  const jump = (icon, label, to) =>
    html`<button class="icon-button" aria-label=${label} onClick=${() => seek(to)}><${Icon} name=${icon} /></button>`;
  return html`<div class="transport panel">
    <div class="transport-buttons">
      ${jump("first", "To the start", 0)} ${jump("back", "Step back", step - 1)}
      <button class="icon-button primary" aria-label=${playing ? "Pause" : "Play"} onClick=${toggle}>
        <${Icon} name=${playing ? "pause" : "play"} />
      </button>
      ${jump("forward", "Step forward", step + 1)} ${jump("last", "To the end", last)}
    </div>
    <input type="range" min="0" max=${last} value=${step} aria-label="Position in the replay"
      aria-valuetext="Step ${step} of ${last}, at ${clock(steps[step].atMs)}"
      onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => seek(event.currentTarget.valueAsNumber)} />
    <span class="transport-time">${clock(steps[step].atMs)} / ${clock(steps[last].atMs)}</span>
    <${Choice} label="Speed" options=${SPEEDS} value=${speed} onChange=${setSpeed} />
  </div>`;
}
