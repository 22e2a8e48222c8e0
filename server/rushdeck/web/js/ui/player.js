/** A player's name and avatar. `<bdi>` keeps a right-to-left name from reordering nearby text. */

import { html } from "../view.js";
import { Icon } from "./icons.js";

const TINTS = 6;
const NAMES_SHOWN = 3;

/** The server shows these in place of a player's own name, and lets nobody take them.
 * @param {Player} player */
export const isDeleted = ({ name }) => name === "Deleted player";
/** @param {Player} player */
export const isBanned = ({ name }) => name === "Banned player";

/** @param {{player: Player, kind?: Seat["kind"], online?: boolean | null}} props */
export function Avatar({ player, kind, online }) {
  const tint =
    [...player.id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % TINTS;
  const icon = kind === "ghost" ? "ghost" : player.bot && "bot";
  const initial = player.name.match(/[\p{L}\p{N}]/u)?.[0] ?? [...player.name][0];
  return html`<span class="avatar tint-${tint} ${online ? "online" : ""}" aria-hidden="true"
    data-initial=${icon ? "" : initial.toUpperCase()}>${icon && html`<${Icon} name=${icon} />`}</span>`;
}

/** @param {{player: Player, kind?: Seat["kind"], you?: boolean, link?: boolean,
 *   online?: boolean | null}} props */
export function PlayerName({ player, kind, you, link, online }) {
  const name = html`<bdi>${player.name}</bdi>`;
  const tag = kind === "ghost" ? "ghost" : you ? "you" : player.bot && "bot";
  // A ghost or one of the server's bots is only a seat.
  const hasProfile = (kind ?? "player") === "player" && !isDeleted(player);
  return html`<span class="player">
    <${Avatar} player=${player} kind=${kind} online=${online} />
    ${link && hasProfile ? html`<a href="#/player/${player.id}">${name}</a>` : name}
    ${tag && html`<span class="tag">${tag}</span>`}
  </span>`;
}

/** The first few names. @param {{players: Player[], count?: number}} props */
export const Names = ({ players, count = players.length }) => html`
  ${players.slice(0, NAMES_SHOWN).map(({ name }, i) => html`${i ? ", " : ""}<bdi>${name}</bdi>`)}
  ${count > NAMES_SHOWN && ` and ${count - NAMES_SHOWN} more`}`;
