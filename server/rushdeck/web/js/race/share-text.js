/** A result to paste anywhere. It is built from counts and times alone, so it names no card. */

import { DECK_SIZE } from "../rules/cards.js";
import { ordinal, resultTime } from "../ui/format.js";
import { policyOf } from "./kinds.js";

const SQUARES = 8;

/** @param {Race} race @param {Seat} seat @param {string} gameName @param {string} link */
export function shareText(race, seat, gameName, link) {
  const filled = Math.floor((seat.foundation / DECK_SIZE) * SQUARES);
  const bar = "🟨".repeat(filled) + "⬛".repeat(SQUARES - filled);
  const anyCards = race.seats.some(({ foundation }) => foundation > 0);
  const place =
    race.seats.length > 1 && seat.rank && anyCards
      ? `, ${ordinal(seat.rank)} of ${race.seats.length}`
      : "";
  return [
    `Rushdeck · ${gameName} · ${policyOf(race).shareLabel(race)}`,
    `${bar} ${seat.foundation}/${DECK_SIZE} in ${resultTime(seat.time_ms)}${place}`,
    link,
  ].join("\n");
}
