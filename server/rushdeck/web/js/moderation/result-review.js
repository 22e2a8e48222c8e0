/** One result: its replay, and beside it the evidence, the reports and what can be done. */

import { get, hasCode, post } from "../api/http.js";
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
import { Ban, changes, Strike, Unstrike } from "./actions.js";
import { Signals } from "./evidence.js";
import { PlayerLink, REFRESH_MS, Tags } from "./lists.js";
import { Actions } from "./log.js";
import { Pauses } from "./pauses.js";
import { Reports } from "./reports.js";

/** @typedef {{pane: number, n: number} | null} Focus */

/** @param {string} id @param {string} number */
async function load(id, number) {
  /** @type {[Race, Evidence | null]} */
  const [race, evidence] = await Promise.all([
    get(`races/${id}`),
    get(`moderation/evidence/${id}/${number}`).catch((error) => {
      if (hasCode(error, "not_found")) return null;
      throw error;
    }),
  ]);
  return { race, evidence, seat: race.seats.find(({ seat }) => String(seat) === number) };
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
  return whenLoaded(result, ({ race, seat, evidence }) => {
    if (seat?.kind !== "player") return html`<${Empty} title="No player had that seat" />`;
    const filter = { player: seat.player.id, race_id: race.id };
    return html`<div class="review">
      <${Summary} race=${race} seat=${seat} />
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

/** @param {{race: Race, seat: Seat}} props */
function Summary({ race, seat }) {
  const { player, flagged, struck } = seat;
  return html`<section class="panel stack" aria-label="Result">
    <div>
      <h2><${PlayerLink} player=${player} /><${Tags} tags=${{ flagged, struck }} /></h2>
      <p><b>${plural(seat.foundation, "card")} in ${resultTime(seat.time_ms)}</b> · ${statusOf(seat)} · ${movesOf(seat)}</p>
      <p class="muted">${rulesOf(race.variant).name} · <a href="#/race/${race.id}">${raceLabel(race)}</a> · ${momentOf(race.created_at)}</p>
    </div>
    <div class="buttons">
      <${struck ? Unstrike : Strike} player=${player} race_id=${race.id} seat=${seat.seat} />
      <${Ban} player=${player} />
    </div>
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
    changes.set(changes.value + 1);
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
