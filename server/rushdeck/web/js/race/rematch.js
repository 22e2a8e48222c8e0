/** The rematch on a result: to offer, to answer, or gone and why. */

import { get, hasCode } from "../api/http.js";
import { ownSeat } from "../api/session.js";
import { rematch } from "../api/start.js";
import { Answer } from "../inbox/answer.js";
import { inbox } from "../inbox/inbox.js";
import { useOnScreen } from "../inbox/notices.js";
import { invitationText } from "../inbox/stages.js";
import { ActionButton } from "../ui/action-button.js";
import { useResource, useStore } from "../ui/hooks.js";
import { messageOf } from "../ui/messages.js";
import { html, useState } from "../view.js";
import { ownDeparture, whyCancelled } from "./reasons.js";

/** The refusals after which asking again would not help. */
const FINAL_CODES = ["not_enough_players", "forbidden", "race_started"];

/** @param {string | null | undefined} text */
const note = (text) => text && html`<p class="rematch-note" role="status">${text}</p>`;

/** @param {{race: Race}} props */
export function Rematch({ race }) {
  const offer = useStore(inbox)?.find(({ rematch_of }) => rematch_of === race.id);
  // The result shows an offer, but not the countdown or the game that follows it.
  useOnScreen(offer?.role === "invited" ? offer.race_id : undefined);
  const pastId = offer ? null : race.rematch;
  /** @type {import("../ui/hooks.js").Resource<Race | null>} */
  const { data: past } = useResource(async () => pastId && get(`races/${pastId}`), [pastId]);
  const [refusal, setRefusal] = useState("");

  if (offer?.role === "invited") {
    return html`${note(`${invitationText(offer)}.`)}<${Answer} id=${offer.race_id} label="Accept the rematch" />`;
  }
  if (offer)
    return html`<a class="button primary" href="#/race/${offer.race_id}">Go to the rematch</a>`;
  if (refusal) return note(refusal);

  const cancelled = past?.status === "cancelled";
  const why = past && (cancelled ? whyCancelled(past) : ownDeparture(past, "the rematch"));
  if (past?.starts_at && !cancelled) {
    return html`${note(why ?? (ownSeat(past) ? null : "The others started the rematch without you."))}
      <a class="button" href="#/race/${past.id}">See the rematch</a>`;
  }
  if (past?.cancel_reason === "removed" && race.seats.length === 2) return note(why);
  const ask = () =>
    rematch(race).catch((error) => {
      if (!FINAL_CODES.some((code) => hasCode(error, code))) throw error;
      setRefusal(messageOf(error));
    });
  return html`${note(why)}<${ActionButton} look="button primary" action=${ask}>Rematch<//>`;
}
