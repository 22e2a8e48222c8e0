/** The archive of past daily challenges. */

import { get } from "../api/http.js";
import { practise, raceGhost } from "../api/start.js";
import { capitalise, dayName, plural, resultTime } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { usePaged } from "../ui/paged.js";
import { Empty } from "../ui/states.js";
import { html } from "../view.js";

/** @param {Daily} daily */
function summary({ winner, entries, seed, difficulty }) {
  const facts = [
    difficulty && capitalise(difficulty),
    plural(entries, "player"),
    !seed && "last attempts under way",
  ];
  return html`${facts.filter(Boolean).join(" · ")}
    ${winner && html` · won by <bdi>${winner.player.name}</bdi>, ${winner.foundation} in ${resultTime(winner.time_ms ?? 0)}`}`;
}

/** @param {{rules: Rules}} props */
export function Archive({ rules }) {
  /** @type {(cursor: string | null) => Promise<{days: Daily[], next: string | null}>} */
  const load = (cursor) => get(`daily/${rules.id}`, { cursor, limit: 30 });
  const list = usePaged(load, [rules.id], (pages) => {
    const days = pages.flatMap((page) => page.days);
    if (!days.length) {
      return html`<${Empty} title="No past challenges yet" text="Today's comes here when the day is over." />`;
    }
    return html`<ul>${days.map(
      (daily) => html`<li><a class="row" href="#/daily/${rules.id}/${daily.day}">
        <span class="row-main"><b>${dayName(daily.day)}</b><small>${summary(daily)}</small></span>
        <${Icon} name="forward" />
      </a></li>`,
    )}</ul>`;
  });
  return html`<div class="panel flush">${list}</div>`;
}

/** The actions for a past daily whose seed is released. @param {{daily: Daily}} props */
export function PastDaily({ daily: { variant, day, winner } }) {
  const [run, busy] = usePlayerAction();
  const ghost = winner?.race_id;
  return html`<div class="callout">
    <p><b>This day is over,</b> and its deal is open to all.</p>
    <div class="buttons fill">
      <button class="button small" aria-busy=${busy} onClick=${() => run(() => practise({ variant, day }))}>
        <${Icon} name="card" />Practise this deal
      </button>
      <a class="button small" href="#/solution/${variant}/${day}"><${Icon} name="play" />See the solution</a>
      ${
        ghost &&
        html`<button class="button small" aria-busy=${busy}
          onClick=${() => run(() => raceGhost(variant, ghost, winner.seat ?? 0))}>
          <${Icon} name="ghost" />Race the winner's ghost
        </button>`
      }
    </div>
  </div>`;
}
