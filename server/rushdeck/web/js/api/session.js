import { savedStore } from "../store.js";

/** Who this browser plays as. */
export const session = savedStore("session", /** @type {Credentials | null} */ (null));

/** @param {Player} player */
export const isMe = (player) => player.id === session.value?.player.id;

/** The player's seat in a race. Their ghost's does not count. @param {Race} race */
export const ownSeat = (race) =>
  race.seats.find(({ player, kind }) => kind === "player" && isMe(player)) ?? null;
