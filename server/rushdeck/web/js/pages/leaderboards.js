/** `#/daily/{game}/{day}`, and `#/leaderboards/{game}/{board}/{period}` for the other boards. */

import { get, hasCode } from "../api/http.js";
import { useOwnClubs } from "../api/tournaments.js";
import { rulesOf, variants } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { redirect, route } from "../router.js";
import { dayName } from "../ui/format.js";
import { Select, Tabs } from "../ui/forms.js";
import { useResource, useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { messageOf } from "../ui/messages.js";
import { Shell } from "../ui/shell.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { Archive, PastDaily } from "./archive.js";
import { boardChoice, withChoice } from "./board-choice.js";
import { CsvLink } from "./csv-link.js";
import { COLUMNS, Entries } from "./entries.js";
import { periodName } from "./periods.js";

/** So that a page left open learns that its day is over. */
const REFRESH_MS = 60_000;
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

/** @param {{rules: Rules, board: string, inGame: (id: string) => string,
 *   children: import("../view.js").Children}} props `inGame` is this page's address in another game. */
function Frame({ rules, board, inGame, children }) {
  useTitle(`${rules.name} leaderboards`);
  return html`<${Shell}>
    <div class="section-head">
      <h1>Leaderboards</h1>
      <${Tabs} label="Game" links=${variants.map(({ id, name }) => [withChoice(inGame(id)), name, id === rules.id])} />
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

/** Steps to the nearest days, weeks or months that had a challenge.
 * @param {{title: string, under: string, earlier?: string | null, later?: string | null}} props */
const Stepper = ({ title, under, earlier, later }) => html`
  <div class="stepper">
    ${earlier && html`<a class="icon-button" href=${withChoice(`${under}/${earlier}`)} aria-label="Earlier"><${Icon} name="back" /></a>`}
    <h2>${title}</h2>
    ${later && html`<a class="icon-button" href=${withChoice(`${under}/${later}`)} aria-label="Later"><${Icon} name="forward" /></a>`}
  </div>`;

/** @param {{args: string[]}} props */
export function DailyPage({ args: [variant, day = "today"] }) {
  const rules = rulesOf(variant ?? preferences.value.variant);
  /** @type {import("../ui/hooks.js").Resource<Daily>} */
  const resource = useResource(() => get(`daily/${rules.id}/${day}`), [], REFRESH_MS);
  const { data, error } = resource;
  /** The same day, or the archive of a game that had no challenge then. @param {string} game */
  const inGame = (game) =>
    day === "today" || (!data && !error) || data?.variants.includes(game)
      ? `#/daily/${game}/${day}`
      : addressOf(game, "archive");
  return html`<${Frame} rules=${rules} board="daily" inGame=${inGame}>
    ${
      hasCode(error, "not_found") || hasCode(error, "bad_day")
        ? html`<${Empty} icon="calendar" title="No challenge on that day" text=${messageOf(error)}>
            <a class="button" href=${addressOf(rules.id, "archive")}>See the days that had one</a>
          <//>`
        : whenLoaded(resource, (daily) => html`<${DayBoard} key=${daily.seed} daily=${daily} />`)
    }
  <//>`;
}

/** @param {{daily: Daily}} props */
function DayBoard({ daily }) {
  const { variant, day, seed, earlier, later } = daily;
  const path = `daily/${variant}/${day}/leaderboard`;
  const whySealed = later
    ? "This day is over. Replays open once its last attempt has ended. "
    : "Replays open when the day is over, at midnight UTC. ";
  return html`
    ${seed && html`<${PastDaily} daily=${daily} />`}
    <${Entries} path=${path} columns=${[COLUMNS.cards, COLUMNS.time]} replays=${Boolean(seed)}
      empty=${later ? "No attempt at this deal was finished." : "Finish today's deal and the top spot is yours."}
      heading=${() => html`<${Stepper} title=${dayName(day)} under="#/daily/${variant}" earlier=${earlier} later=${later} />`} />
    <p class="footnote">
      ${!seed && whySealed}
      <${CsvLink} path=${withChoice(`${path}.csv`)} needsToken=${Boolean(boardChoice().club)} />
    </p>`;
}

/** @param {Rules} rules @param {string} board @param {string} period */
function periodBoard(rules, board, period) {
  /** @param {{period: string, earlier: string | null, later: string | null}} page */
  const heading = ({ period: shown, earlier, later }) =>
    html`<${Stepper} title=${periodName(shown)} under=${addressOf(rules.id, board)} earlier=${earlier} later=${later} />`;
  return html`<${Entries} path="leaderboards/${rules.id}/${board}/${period}"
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
  /** @param {string} game */
  const inGame = (game) =>
    addressOf(game, board) + (period === "current" ? "" : `/${period.toUpperCase()}`);
  return html`<${Frame} rules=${rules} board=${board} inGame=${inGame}>${content(rules, board, period)}<//>`;
}
