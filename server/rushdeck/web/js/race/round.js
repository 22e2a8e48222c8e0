/** What a race's pages add when it is a tournament's round. */

import { get, hasCode } from "../api/http.js";
import { tournamentNames } from "../api/tournaments.js";
import { inboxRounds } from "../inbox/inbox.js";
import { go } from "../router.js";
import { momentOf } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { Empty, HomeLink } from "../ui/states.js";
import { tabHidden } from "../ui/tab.js";
import { html, useEffect, useState } from "../view.js";

const REFRESH_MS = 10_000;

/** A club's tournament is closed to all but its members, though its races are not.
 * @param {unknown} error */
const isClosed = (error) => hasCode(error, "forbidden") || hasCode(error, "unauthorized");

/** @param {string | null} id */
function useTournamentName(id) {
  const { data, error } = useResource(async () => {
    if (!id) return undefined;
    if (!tournamentNames.has(id)) tournamentNames.set(id, (await get(`tournaments/${id}`)).name);
    return tournamentNames.get(id);
  }, [id]);
  return { name: data ?? tournamentNames.get(id ?? "") ?? "Tournament", closed: isClosed(error) };
}

/** @param {{id: string}} props */
export const TournamentName = ({ id }) => html`<bdi>${useTournamentName(id).name}</bdi>`;

/** @param {{race: Race}} props */
export function RoundLink({ race: { tournament_id: id, round } }) {
  const { name, closed } = useTournamentName(id);
  if (closed) return `Round ${round} of a club's tournament`;
  return id && html`<a href="#/tournament/${id}">Round ${round} of <bdi>${name}</bdi></a>`;
}

/** The player's live round of a tournament, if they have a seat in it. @param {string | null} id */
export const useLiveRound = (id) =>
  useStore(inboxRounds).find((each) => each.tournament_id === id && each.is_live && each.race_id);

/** Goes to a race once the tab is in view. A hidden tab would take the game from a visible one.
 * @param {string | null | undefined} raceId */
export function useGoToTable(raceId) {
  const hidden = useStore(tabHidden);
  useEffect(() => {
    if (raceId && !hidden) go(`#/race/${raceId}`);
  }, [raceId, hidden]);
}

/** Takes a player who has stayed at one round's table to that of the next. @param {Race} race */
export function useNextTable({ tournament_id, round }) {
  const live = useLiveRound(tournament_id);
  useGoToTable(live && live.round > Number(round) ? live.race_id : null);
}

/** @param {{race: Race}} props */
export function RoundCalledOff({ race }) {
  useNextTable(race);
  return html`<${Empty} whole title="This game was called off" text="The organiser ended the round before it began.">
    <a class="button" href="#/tournament/${race.tournament_id}">Back to the tournament</a>
  <//>`;
}

/** @param {{race: Race}} props */
function NextRound({ race }) {
  const next = useStore(inboxRounds).find(
    (each) => each.tournament_id === race.tournament_id && each.round > Number(race.round),
  );
  if (!next?.opens_at || next.is_open) return null;
  return html`<p><b>Round ${next.round} ${next.is_live ? "starts" : "opens"} ${momentOf(next.opens_at)}.</b></p>`;
}

/** The steps after a round's game, in place of a rematch.
 * @param {{race: Race, seat: Seat | null}} props */
export function AfterRound({ race, seat }) {
  const [round, setRound] = useState(/** @type {Round | null} */ (null));
  const sealed = !(round?.seed ?? race.seed);
  const cancelled = round?.status === "cancelled";
  const { error } = useResource(
    async () => {
      if (round && (!sealed || cancelled)) return;
      /** @type {Tournament} */
      const { rounds } = await get(`tournaments/${race.tournament_id}`);
      setRound(rounds[Number(race.round) - 1]);
    },
    [race.status],
    REFRESH_MS,
  );
  const ownAttempt = seat && race.seats.length === 1 && race.status === "finished";
  const why = ownAttempt
    ? "You can replay your own game. The others, and the solution, are sealed until the round is over."
    : "Replays are sealed until the round is over for everybody.";
  return html`
    ${round && (sealed || cancelled) && html`<p class="muted">${cancelled ? "The tournament was cancelled, so this round is not scored." : why}</p>`}
    <${NextRound} race=${race} />
    <div class="buttons fill">
      ${
        isClosed(error)
          ? html`<${HomeLink} />`
          : html`<a class="button primary" href="#/tournament/${race.tournament_id}">Back to the tournament</a>`
      }
      ${(!sealed || ownAttempt) && html`<a class="button" href="#/replay/${race.id}"><${Icon} name="play" />Replay</a>`}
    </div>`;
}
