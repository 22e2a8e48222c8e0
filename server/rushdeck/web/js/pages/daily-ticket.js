/** One game's challenge of the day, and where the player stands with it. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { attemptDaily, practise } from "../api/start.js";
import { capitalise, plural, resultTime, roughly } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { tagline } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { html } from "../view.js";
import { useDailyRank } from "./daily-rank.js";

const REFRESH_MS = 60_000;

/** @param {Daily} daily */
function facts({ difficulty, entries, closes_at }) {
  const left = roughly(Date.parse(closes_at) - Date.now());
  return [
    difficulty && capitalise(difficulty),
    entries && plural(entries, "player"),
    `${left} left`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {{rules: Rules, streak?: number}} props */
export function DailyTicket({ rules, streak }) {
  const playerId = useStore(session)?.player.id;
  /** @type {import("../ui/hooks.js").Resource<Daily>} */
  const { data, error } = useResource(() => get(`daily/${rules.id}/today`), [playerId], REFRESH_MS);
  const [run, busy] = usePlayerAction();
  const result = data?.attempt?.status === "finished" && data.attempt.seats[0];
  const rank = useDailyRank(data?.attempt);
  const untried = !data?.attempt;
  return html`<article class="ticket felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">Daily challenge</p>
    ${Boolean(streak) && html`<p class="streak"><${Icon} name="flame" />${streak}-day streak</p>`}
    <h2>${rules.name}</h2>
    <p>${result ? `You placed ${plural(result.foundation, "card")} in ${resultTime(result.time_ms)}.` : tagline(rules)}
      ${rank && html` That is <b>${rank}</b> so far.`}</p>
    <p class="ticket-facts">${data ? facts(data) : error ? "Today's deal is not ready yet." : "Today's deal"}</p>
    ${untried && html`<p><b>You get one attempt a day.</b></p>`}
    <div class="buttons">
      ${
        result
          ? html`<a class="button light" href="#/daily/${rules.id}/today?around=me">See where you stand</a>`
          : html`<button class="button primary" aria-busy=${busy}
              onClick=${() => run(() => attemptDaily(rules.id))}>
              ${data?.attempt ? "Resume today's deal" : "Play today's deal"}<${Icon} name="arrow" />
            </button>`
      }
      ${
        untried &&
        html`<button class="button light" aria-busy=${busy}
          onClick=${() => run(() => practise({ variant: rules.id }))}>Practise first</button>`
      }
    </div>
  </article>`;
}
