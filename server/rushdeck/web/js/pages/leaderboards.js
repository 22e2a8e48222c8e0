/** `#/daily/{game}/{day}`, and `#/leaderboards/{game}/{board}/{period}` for the other boards. */

import { get } from "../api/http.js";
import { useOwnClubs } from "../api/tournaments.js";
import { rulesOf, variants } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { redirect, route } from "../router.js";
import { dayName } from "../ui/format.js";
import { Select, Tabs } from "../ui/forms.js";
import { useResource, useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { Archive, PastDaily } from "./archive.js";
import { boardChoice, withChoice } from "./board-choice.js";
import { CsvLink } from "./csv-link.js";
import { COLUMNS, Entries } from "./entries.js";
import { periodName, shiftDay, shiftPeriod } from "./periods.js";

const BOARDS = Object.entries({
  daily: "Daily",
  week: "Week",
  month: "Month",
  fastest: "Fastest",
  ratings: "Ratings",
  archive: "Archive",
});

/** @param {string} variant @param {string} board */
const addressOf = (variant, board) =>
  board === "daily" ? `#/daily/${variant}/today` : `#/leaderboards/${variant}/${board}`;

/** @param {{rules: Rules, board: string, children: import("../view.js").Children}} props */
function Frame({ rules, board, children }) {
  useTitle(`${rules.name} leaderboards`);
  return html`<${Shell}>
    <div class="section-head">
      <h1>Leaderboards</h1>
      <${Tabs} label="Game" links=${variants.map(({ id, name }) => [withChoice(addressOf(id, board)), name, id === rules.id])} />
    </div>
    <div class="stack">
      <nav class="underlined" aria-label="Board">
        ${BOARDS.map(
          ([id, name]) =>
            html`<a href=${withChoice(addressOf(rules.id, id))} aria-current=${id === board && "page"}>${name}</a>`,
        )}
      </nav>
      ${board !== "archive" && html`<${ClubFilter} />`}
      ${children}
    </div>
  <//>`;
}

function ClubFilter() {
  const clubs = useOwnClubs().data ?? [];
  const { club } = boardChoice();
  if (!clubs.length && !club) return null;
  const options = [["", "Everybody"], ...clubs.map(({ id, name }) => [id, name])];
  if (club && !clubs.some(({ id }) => id === club)) options.push([club, "A club"]);
  const here = `#/${route.value.path.join("/")}`;
  return html`<div class="club-filter">
    <${Select} label="Among" options=${options} value=${club ?? ""}
      onChange=${(/** @type {string} */ club) => redirect(withChoice(here, { club }))} />
  </div>`;
}

/** @param {{title: string, earlier: string, later: string | false}} props */
const Stepper = ({ title, earlier, later }) => html`
  <div class="stepper">
    <a class="icon-button" href=${withChoice(earlier)} aria-label="Earlier"><${Icon} name="back" /></a>
    <h2>${title}</h2>
    ${later && html`<a class="icon-button" href=${withChoice(later)} aria-label="Later"><${Icon} name="forward" /></a>`}
  </div>`;

/** @param {{args: string[]}} props */
export function DailyPage({ args: [variant, day = "today"] }) {
  const rules = rulesOf(variant ?? preferences.value.variant);
  /** @type {import("../ui/hooks.js").Resource<Daily>} */
  const resource = useResource(() => get(`daily/${rules.id}/${encodeURIComponent(day)}`), []);
  return html`<${Frame} rules=${rules} board="daily">
    ${whenLoaded(resource, (daily) => {
      const path = `daily/${rules.id}/${daily.day}/leaderboard`;
      /** @param {number} by */
      const shifted = (by) => `#/daily/${rules.id}/${shiftDay(daily.day, by)}`;
      const closed = Date.parse(daily.closes_at) <= Date.now();
      return html`
        ${daily.seed && html`<${PastDaily} daily=${daily} />`}
        <${Entries} path=${path} columns=${[COLUMNS.cards, COLUMNS.time]} replays=${Boolean(daily.seed)}
          empty=${closed ? "No attempt at this deal was finished." : "Finish today's deal and the top spot is yours."}
          heading=${() => html`<${Stepper} title=${dayName(daily.day)} earlier=${shifted(-1)} later=${closed && shifted(1)} />`} />
        <p class="footnote">
          ${!daily.seed && "Replays open when the day is over, at midnight UTC. "}
          <${CsvLink} path=${withChoice(`${path}.csv`)} needsToken=${Boolean(boardChoice().club)} />
        </p>`;
    })}
  <//>`;
}

/** @param {Rules} rules @param {string} board @param {string} period */
function periodBoard(rules, board, period) {
  /** @param {{period: string}} page */
  const heading = ({ period: shown }) => {
    /** @param {number} by */
    const shifted = (by) => `${addressOf(rules.id, board)}/${shiftPeriod(shown, by)}`;
    return html`<${Stepper} title=${periodName(shown)} earlier=${shifted(-1)}
      later=${period !== "current" && shifted(1)} />`;
  };
  return html`<${Entries} path="leaderboards/${rules.id}/${board}/${encodeURIComponent(period)}"
    columns=${[COLUMNS.days, COLUMNS.cards, COLUMNS.time]} heading=${heading}
    empty="Every daily challenge of the ${board} adds to this board." />`;
}

/** @param {Rules} rules @param {string} board @param {string} period */
function content(rules, board, period) {
  if (board === "archive") return html`<${Archive} rules=${rules} />`;
  if (board === "week" || board === "month") return periodBoard(rules, board, period);
  if (board === "ratings") {
    return html`<${Entries} path="leaderboards/${rules.id}/ratings" columns=${[COLUMNS.races, COLUMNS.rating]}
      flags=${false} heading=${() => html`<h2>Ratings</h2>`} empty="Play quick matches to earn a rating." />`;
  }
  return html`<${Entries} path="leaderboards/${rules.id}/fastest" columns=${[COLUMNS.time]} replays
    heading=${() => html`<h2>Fastest wins</h2>`} empty="Send all 104 cards home to set the first record." />`;
}

/** @param {{args: string[]}} props */
export function LeaderboardPage({ args: [variant, board = "fastest", period = "current"] }) {
  const rules = rulesOf(variant ?? preferences.value.variant);
  return html`<${Frame} rules=${rules} board=${board}>${content(rules, board, period)}<//>`;
}
