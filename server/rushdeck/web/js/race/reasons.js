/** The server's reasons, in words. It may add new ones, so each has a fallback. */

import { isMe } from "../api/session.js";
import { isolate } from "../ui/format.js";

/** @type {Record<string, string>} */
const UNRATED = {
  seats: "it has more than two players",
  pair_limit: "these two players have had today's rated matches against each other",
  outage: "the server was down for part of it",
  no_board: "a player never got the cards in time",
};

/** @param {Race} race */
export function whyUnrated({ unrated_reason: reason }) {
  if (!reason) return null;
  return UNRATED[reason] ? `This match is unrated: ${UNRATED[reason]}.` : "This match is unrated.";
}

/** @param {Race} race */
export function whyCancelled({ cancel_reason: reason, rematch_of }) {
  const withdrawn = rematch_of && "The rematch was withdrawn.";
  /** @type {Record<string, string>} */
  const words = {
    host: withdrawn ?? "The host cancelled it.",
    empty: withdrawn ?? "Everybody left.",
    removed: `The player who ${rematch_of ? "offered the rematch" : "opened it"} is no longer on this server.`,
    expired: rematch_of ? "The rematch was not taken up in time." : "It did not start in time.",
    absent: "The search ended, because its page was closed or lost its connection.",
  };
  return words[reason ?? ""] ?? "Everybody left, or nothing happened for too long.";
}

/** Why the player is not in a race that they were in or invited to.
 * @param {Race} race @param {string} [noun] */
export function ownDeparture({ departed }, noun = "this race") {
  const reason = departed.find(({ player }) => isMe(player))?.reason;
  if (!reason) return null;
  /** @type {Record<string, string>} */
  const words = {
    declined: `You declined ${noun}.`,
    uninvited: `Your invitation to ${noun} was withdrawn.`,
    kicked: `The host removed you from ${noun}.`,
    left_out: `The others started ${noun} without you.`,
  };
  return words[reason] ?? `You are no longer in ${noun}.`;
}

/** Whether a player who left for this reason needs a new invitation. @param {string} reason */
export const bars = (reason) => reason === "kicked" || reason === "uninvited";

/** Who else is not coming. Those whom the host removed need no mention. @param {Race} race */
export const otherDepartures = ({ departed }) =>
  departed
    .filter(({ player, reason }) => !isMe(player) && !bars(reason))
    .map(({ player, reason }) =>
      reason === "declined"
        ? `${isolate(player.name)} declined.`
        : "A player is no longer on this server.",
    );
