import { savedStore } from "../store.js";

/** Who this browser plays as. */
export const session = savedStore("session", /** @type {Credentials | null} */ (null));

/** Those who played here before another signed in. A guest's token may be their only way in. */
export const otherPlayers = savedStore("other-players", /** @type {Credentials[]} */ ([]));

/** @param {Credentials} credentials */
export function switchSession(credentials) {
  const known = [...(session.value ? [session.value] : []), ...otherPlayers.value];
  otherPlayers.set(known.filter(({ player }) => player.id !== credentials.player.id));
  session.set(credentials);
}

/** Whose token the server stopped taking, until that has been explained. */
export const signedOutName = savedStore("signed-out", /** @type {string | null} */ (null));
session.subscribe(() => session.value && signedOutName.value && signedOutName.set(null));

/** For a player who asked to be signed out, and so needs no explanation. */
export function forgetSession() {
  signedOutName.set(null);
  session.set(null);
}

/** @param {Player} player */
export const isMe = (player) => player.id === session.value?.player.id;

/** The player's seat in a race. Their ghost's does not count. @param {Race} race */
export const ownSeat = (race) =>
  race.seats.find(({ player, kind }) => kind === "player" && isMe(player)) ?? null;
