/** What a race's pages add when it is a tournament's round. */

import { get } from "../api/http.js";
import { tournamentNames } from "../api/tournaments.js";
import { useResource } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { html, useState } from "../view.js";

const REFRESH_MS = 10_000;

/** @param {{id: string}} props */
export function TournamentName({ id }) {
  const { data } = useResource(async () => {
    if (!tournamentNames.has(id)) tournamentNames.set(id, (await get(`tournaments/${id}`)).name);
    return tournamentNames.get(id);
  }, [id]);
  return html`<bdi>${data ?? tournamentNames.get(id) ?? "Tournament"}</bdi>`;
}

/** @param {{race: Race}} props */
export const RoundLink = ({ race: { tournament_id: id, round } }) =>
  id && html`<a href="#/tournament/${id}">Round ${round} of <${TournamentName} id=${id} /></a>`;

/** The steps after a round's game, in place of a rematch.
 * @param {{race: Race, seat: Seat | null}} props */
export function AfterRound({ race, seat }) {
  const [round, setRound] = useState(/** @type {Round | null} */ (null));
  const sealed = !round?.seed;
  const cancelled = round?.status === "cancelled";
  useResource(
    async () => {
      if (!sealed || cancelled) return;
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
    <div class="buttons fill">
      <a class="button primary" href="#/tournament/${race.tournament_id}">Back to the tournament</a>
      ${(!sealed || ownAttempt) && html`<a class="button" href="#/replay/${race.id}"><${Icon} name="play" />Replay</a>`}
    </div>`;
}
