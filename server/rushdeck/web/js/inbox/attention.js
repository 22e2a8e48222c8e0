/** Tells a player who is not looking: by the tab's title, a chime, or their screen reader. */

import { get } from "../api/http.js";
import { ownSeat } from "../api/session.js";
import { preferences } from "../preferences.js";
import { ownDeparture, whyCancelled } from "../race/reasons.js";
import { chime } from "../ui/chime.js";
import { isolate } from "../ui/format.js";
import { announce, toast } from "../ui/messages.js";
import { tabHidden, urgentTitle } from "../ui/tab.js";
import { inbox } from "./inbox.js";
import { notices, onScreen } from "./notices.js";
import { lostSeats, notComing } from "./stages.js";

export function callAttention() {
  /** @type {string[]} */
  let known = [];
  /** @type {Map<string, HTMLElement>} */
  const announced = new Map();
  notices.subscribe(() => {
    const all = notices.value;
    const fresh = all.find(({ key }) => !known.includes(key));
    known = all.map(({ key }) => key);
    urgentTitle.set(tabHidden.value && all.length ? `(${all.length}) ${all[0].text}` : "");
    for (const [key, line] of announced) {
      if (known.includes(key)) continue;
      line.remove();
      announced.delete(key);
    }
    if (!fresh) return;
    announced.set(fresh.key, announce(`${fresh.text}.`));
    if (tabHidden.value && preferences.value.sound) chime();
  });
}

/** Tells a host who is on another page that a challenge was turned down. */
export function reportRefusals() {
  let known = inbox.value;
  inbox.subscribe(() => {
    for (const race of inbox.value ?? []) {
      const before = known?.find(({ race_id }) => race_id === race.race_id);
      if (!before || !race.hosting || onScreen.value.includes(race.race_id)) continue;
      for (const { name } of notComing(before, race))
        toast(`${isolate(name)} is not coming to your race.`);
    }
    known = inbox.value;
  });
}

/** Tells a player who is on another page that they have lost a seat or a game, and why. */
export function reportLosses() {
  let known = inbox.value;
  inbox.subscribe(() => {
    const lost = known && inbox.value ? lostSeats(known, inbox.value) : [];
    known = inbox.value;
    const before = lost.find(({ race_id }) => !onScreen.value.includes(race_id));
    if (!before) return;
    get(`races/${before.race_id}`)
      .then((race) => whyLost(before, race))
      .catch(() => null)
      .then((why) => why && toast(why));
  });
}

/** Null if it was the player's own doing. @param {InboxRace} before @param {Race} race */
function whyLost({ hosting }, race) {
  const seat = ownSeat(race);
  if (seat?.ended_by === "claim" || seat?.ended_by === "absence")
    return "You were away, so your game was ended. The cards that you had home count.";
  if (seat?.ended_by === "forfeit")
    return `You made no move in the first two minutes, so you forfeited round ${race.round}.`;
  if (!seat) return ownDeparture(race, "a race");
  if (race.status !== "cancelled" || race.moved_to || hosting) return null;
  if (race.tournament_id) return `The organiser ended round ${race.round} before it began.`;
  return `A lobby that you were in has closed. ${whyCancelled(race)}`;
}
