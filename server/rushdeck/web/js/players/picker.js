/** A form that finds players by name and picks one or several. It starts with recent rivals. */

import { get } from "../api/http.js";
import { isMe } from "../api/session.js";
import { plural } from "../ui/format.js";
import { Field, Form } from "../ui/forms.js";
import { useResource } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";

/** @typedef {Player & {online: boolean}} Found */

const TYPING_PAUSE_MS = 200;

/** @param {string} name @param {AbortSignal} signal @returns {Promise<Found[]>} */
async function find(name, signal) {
  if (!name) {
    /** @type {{rivals: Rival[]}} */
    const { rivals } = await get("me/rivals");
    return rivals.map(({ player, online }) => ({ ...player, online }));
  }
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
  signal.throwIfAborted();
  return (await get("players", { name })).players;
}

/**
 * @param {object} props
 * @param {string} props.verb
 * @param {number} props.most
 * @param {string[]} [props.except] The ids of players not to offer.
 * @param {(players: Player[]) => unknown} props.onSubmit
 * @param {import("../view.js").Children} [props.children]
 */
export function PlayerPicker({ verb, most, except = [], onSubmit, children }) {
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState(/** @type {Player[]} */ ([]));
  const name = typed.trim();
  const found = useResource((signal) => find(name, signal), [name]);
  /** @param {Player} player */
  const isPicked = (player) => picked.some(({ id }) => id === player.id);
  /** @param {Player} player */
  const toggle = (player) =>
    setPicked(
      isPicked(player)
        ? picked.filter(({ id }) => id !== player.id)
        : [...picked, player].slice(-most),
    );
  /** @param {Found[]} players */
  const offered = (players) => players.filter((each) => !isMe(each) && !except.includes(each.id));
  const submit = async () => {
    if (picked.length) return onSubmit(picked);
    // A name typed in full needs no tick, and Enter may come before the list does.
    const players = offered(name ? (await get("players", { name })).players : []);
    const exact = players.filter((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!exact.length) throw new Error("Pick a player first.");
    return onSubmit(exact);
  };
  /** @param {Found[]} players */
  const list = (players) =>
    players.length
      ? html`<ul aria-label=${name ? "Players found" : "Recent rivals"}>${players.map(
          (player) => html`<li key=${player.id}><label class="toggle">
            <input type="checkbox" checked=${isPicked(player)} onChange=${() => toggle(player)} />
            <${PlayerName} player=${player} online=${player.online} />
            ${player.online && html`<small>Online</small>`}
          </label></li>`,
        )}</ul>`
      : html`<p class="state muted" role="status">${name ? "Nobody else has a name like that." : "Type a name, or the start of one."}</p>`;
  return html`<${Form} submit=${picked.length > 1 ? `${verb} ${plural(picked.length, "player")}` : verb} onSubmit=${submit}>
    <${Field} label="Find a player" type="search" maxlength="100" autofocus autocomplete="off"
      autocapitalize="off" spellcheck=${false} value=${typed}
      onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => setTyped(event.currentTarget.value)} />
    <div class="found">${whenLoaded(found, (players) => list(offered(players)))}</div>
    <div class="buttons picked">
      ${picked.map(
        (player) => html`<button key=${player.id} type="button" class="button small"
          aria-label="Leave out ${player.name}" onClick=${() => toggle(player)}>
          <bdi>${player.name}</bdi><${Icon} name="close" />
        </button>`,
      )}
    </div>
    ${children}
  <//>`;
}
