/** The front page's ways into tournaments and clubs, and the tournaments that are next. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { playWhenYouLike } from "../api/tournaments.js";
import { rulesOf } from "../api/variants.js";
import { inboxRounds } from "../inbox/inbox.js";
import { preferences } from "../preferences.js";
import { momentOf, plural } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { html } from "../view.js";

const REFRESH_MS = 60_000;
const MOST_PUBLIC = 5;
/** For each of the player's first few clubs, and of their own. */
const MOST_OWN = 3;
const MOST_CLUBS = 3;

/** @param {TournamentSummary} tournament */
function when({ status, opens_at }) {
  if (status === "cancelled") return "Cancelled";
  if (status === "running") return "Under way";
  return opens_at ? momentOf(opens_at) : "Starts when the organiser says";
}

/** @param {{tournaments: TournamentSummary[]}} props */
export const TournamentRows = ({ tournaments }) =>
  html`<ul>${tournaments.map((each) => {
    const facts = [
      when(each),
      rulesOf(each.variant).name,
      plural(each.round_count, "round"),
      plural(each.entrants, "entrant"),
      each.repeat && `every ${each.repeat.every}`,
    ];
    return html`<li key=${each.id}><a class="row" href="#/tournament/${each.id}">
      <span class="row-icon ${each.status}"><${Icon} name=${each.status === "scheduled" ? "calendar" : "trophy"} /></span>
      <span class="row-main"><b><bdi>${each.name}</bdi></b><small>${facts.filter(Boolean).join(" · ")}</small></span>
      <${Icon} name="forward" />
    </a></li>`;
  })}</ul>`;

/** @param {string} icon @param {string} title @param {string} text */
const way = (icon, title, text) =>
  html`<span class="way-icon"><${Icon} name=${icon} /></span><b>${title}</b><span>${text}</span>`;

export function TournamentWays() {
  const rules = rulesOf(useStore(preferences).variant);
  const [run, busy] = usePlayerAction();
  return html`<div class="ways three">
    <button class="way" aria-busy=${busy} onClick=${() => run(() => playWhenYouLike(rules.id))}>
      ${way("clock", "Play it when you like", `One deal of ${rules.name}, a link for friends, and three days to play.`)}
    </button>
    <a class="way" href="#/tournaments/new">${way("trophy", "Run a tournament", "An evening, a week or a knockout.")}</a>
    <a class="way" href="#/clubs">${way("shield", "Clubs", "Your own league and a private daily.")}</a>
  </div>`;
}

/** The player's own, their clubs' and then public ones, each once. A club's daily is joined afresh
 * every day, so its members would otherwise not hear of it. @param {string | undefined} me */
async function loadComing(me) {
  /** @type {Club[]} */
  const clubs = me ? (await get("me/clubs")).clubs.slice(0, MOST_CLUBS) : [];
  const own = me ? [{ mine: true }, ...clubs.map(({ id }) => ({ club: id }))] : [];
  const queries = [...own.map((query) => ({ ...query, limit: MOST_OWN })), { limit: MOST_PUBLIC }];
  /** @type {{tournaments: TournamentSummary[]}[]} */
  const pages = await Promise.all(queries.map((query) => get("tournaments", query)));
  const all = pages.flatMap((page) => page.tournaments);
  return [...new Map(all.map((each) => [each.id, each])).values()];
}

export function HomeTournaments() {
  const me = useStore(session)?.player.id;
  const { data = [] } = useResource(() => loadComing(me), [me], REFRESH_MS);
  // Those with a round to come are at the top of the page already.
  const rounds = useStore(inboxRounds);
  const coming = data.filter(({ id }) => !rounds.some((round) => round.tournament_id === id));
  return html`<section class="stack" aria-label="Tournaments">
    <div class="section-head">
      <h2>Tournaments</h2>
      <a class="footnote" href="#/tournaments">See them all</a>
    </div>
    <${TournamentWays} />
    ${coming.length > 0 && html`<div class="panel flush"><${TournamentRows} tournaments=${coming} /></div>`}
  </section>`;
}
