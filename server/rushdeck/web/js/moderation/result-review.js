/** One result: its replay, and beside it the evidence, the reports and what can be done. */

import { get, hasCode, post } from "../api/http.js";
import { isMe } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { raceLabel } from "../race/kinds.js";
import { fromSeed } from "../replay/timeline.js";
import { Viewer } from "../replay/viewer.js";
import { ConfirmButton } from "../ui/dialog.js";
import { momentOf, movesOf, plural, resultTime, statusOf } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { PlayerName } from "../ui/player.js";
import { usePolled } from "../ui/polling.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html, useMemo, useState } from "../view.js";
import { Ban, BanTerms, changes, refresh, Strike, Unban, Unstrike } from "./actions.js";
import { Signals } from "./evidence.js";
import { AboutYou, PlayerLink, REFRESH_MS, Tags } from "./lists.js";
import { Actions } from "./log.js";
import { Pauses } from "./pauses.js";
import { Reports } from "./reports.js";

/** @typedef {{pane: number, n: number} | null} Focus */

/** @param {string} path */
const getIfAny = (path) =>
  get(path).catch((error) => {
    if (hasCode(error, "not_found")) return null;
    throw error;
  });

/** @param {string} id @param {string} number */
async function load(id, number) {
  /** @type {[Race, Evidence | null]} */
  const [race, evidence] = await Promise.all([
    get(`races/${id}`),
    getIfAny(`moderation/evidence/${id}/${number}`),
  ]);
  const seat = race.seats.find(({ seat, kind }) => String(seat) === number && kind === "player");
  /** @type {PlayerRecord | null} A deleted player has none. */
  const record = seat ? await getIfAny(`moderation/players/${seat.player.id}`) : null;
  // A race hides a banned player's name, which a moderator needs.
  if (seat && record) seat.player = record.player;
  return { race, evidence, seat, record };
}

/** @param {{args: string[]}} props */
export function ResultReview({ args: [id = "none", number = "0"] }) {
  const result = usePolled(
    () => load(id, number),
    [],
    () => REFRESH_MS,
    useStore(changes),
  );
  const [focus, setFocus] = useState(/** @type {Focus} */ (null));
  /** @param {number} n */
  const show = (n) => {
    setFocus({ pane: 0, n });
    document.querySelector(".theatre")?.scrollIntoView({ block: "nearest" });
  };
  return whenLoaded(result, ({ race, seat, evidence, record }) => {
    if (!seat) return html`<${Empty} title="No player had that seat" />`;
    const filter = { player: seat.player.id, race_id: race.id };
    return html`<div class="review">
      <${Summary} race=${race} seat=${seat} record=${record} />
      <div class="stack review-replay">
        <${ReplayOrSeal} race=${race} seat=${seat} focus=${focus} onShow=${show} />
      </div>
      <div class="stack">
        ${evidence && html`<${Signals} evidence=${evidence} onShow=${show} />`}
        <${Reports} title="Open reports" filter=${filter} inReview />
        <${Actions} title="Log" filter=${{ race_id: race.id }} />
      </div>
    </div>`;
  });
}

/** @param {{race: Race, seat: Seat, record: PlayerRecord | null}} props */
function Summary({ race, seat, record }) {
  const { player, flagged, struck } = seat;
  const canBan = record && !record.moderator;
  const actions = html`<div class="buttons">
    <${struck ? Unstrike : Strike} player=${player} race_id=${race.id} seat=${seat.seat} />
    ${canBan && html`<${Ban} record=${record} />${record.ban && html`<${Unban} player=${player} />`}`}
  </div>`;
  return html`<section class="panel stack" aria-label="Result">
    <div>
      <h2><${PlayerLink} player=${player} /><${Tags} tags=${{ flagged, struck }} /></h2>
      <p><b>${plural(seat.foundation, "card")} in ${resultTime(seat.time_ms)}</b> · ${statusOf(seat)} · ${movesOf(seat)}</p>
      <p class="muted">${rulesOf(race.variant).name} · <a href="#/race/${race.id}">${raceLabel(race)}</a> · ${momentOf(race.created_at)}</p>
    </div>
    ${record?.ban && html`<${BanTerms} ban=${record.ban} />`}
    ${isMe(player) ? html`<${AboutYou} />` : actions}
  </section>`;
}

/** @typedef {{race: Race, seat: Seat, focus: Focus, onShow: (n: number) => void}} Shown */

/** @param {Shown} props */
function ReplayOrSeal(props) {
  const { race } = props;
  const isSealed = race.seed === null;
  const [opened, setOpened] = useState(/** @type {Replay | null} */ (null));
  const replay = useResource(
    async () => (isSealed ? null : get(`races/${race.id}/replay`)),
    [isSealed],
  );
  if (opened) return html`<${Game} ...${props} replay=${opened} />`;
  if (!isSealed) return whenLoaded(replay, (data) => html`<${Game} ...${props} replay=${data} />`);
  const open = async () => {
    setOpened(await post(`moderation/replays/${race.id}`));
    refresh();
  };
  const deal = race.tournament_id ? "round" : "day's challenge";
  return html`<div class="panel">
    <${Empty} icon="lock" title="This deal is still sealed" text="Others can still play it.">
      <${ConfirmButton} title="Open a sealed replay?" confirm="Open it" action=${open}
        text="You will see its hidden cards, so you can no longer play this ${deal}. A game that you have finished still counts. This goes in the log, and cannot be undone."
      >Open the sealed replay<//>
    <//>
  </div>`;
}

/** @param {Shown & {replay: Replay}} props */
function Game({ replay, seat: { seat, player }, focus, onShow }) {
  const rules = rulesOf(replay.variant);
  const timeline = useMemo(() => {
    const events = replay.seats.find((each) => each.seat === seat)?.events ?? [];
    return fromSeed(rules, replay.seed ?? "", events);
  }, [replay, seat]);
  const pane = { name: player.name, title: html`<${PlayerName} player=${player} />`, timeline };
  return html`<${Viewer} rules=${rules} panes=${[pane]} focus=${focus}>
    <${Pauses} events=${timeline.events} onShow=${onShow} />
  <//>`;
}
