/** The table as a component. With `onMove` it can be played; without, it is only watched. */

import { DECK_SIZE } from "../rules/cards.js";
import { placed } from "../rules/position.js";
import { html, useLayoutEffect, useRef } from "../view.js";
import { celebrate } from "./celebrate.js";
import { Hand } from "./hand.js";
import { Keyboard } from "./keyboard.js";
import { Pointer } from "./pointer.js";
import { soundChange } from "./sounds.js";
import { markMove } from "./suggestion.js";
import { TableView } from "./table-view.js";

/**
 * @param {object} props
 * @param {Rules} props.rules
 * @param {import("../rules/position.js").Position} props.position
 * @param {string} props.label
 * @param {boolean} [props.own] The player's table, which has sounds and celebrates a win.
 * @param {string} [props.suggestion] A move to mark.
 * @param {(move: string) => void} [props.onMove] Must be the same function on every render.
 */
export function Table({ rules, position, label, own, suggestion, onMove }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const table = useRef(/** @type {TableView | null} */ (null));

  useLayoutEffect(() => {
    if (!element.current) return;
    const view = new TableView(element.current, rules, position);
    table.current = view;
    return () => view.destroy();
  }, [rules]);

  useLayoutEffect(() => {
    const view = table.current;
    if (!view) return;
    const wins = placed(position) === DECK_SIZE && placed(view.position) < DECK_SIZE;
    if (own) soundChange(view.position, position);
    view.show(position);
    if (wins && own) celebrate(view);
  }, [position]);

  useLayoutEffect(() => {
    const view = table.current;
    if (!view || !onMove) return;
    const listening = new AbortController();
    const hand = new Hand(view, onMove);
    const inputs = [new Pointer(hand, listening.signal), new Keyboard(hand, listening.signal)];
    view.onChange = () => {
      for (const input of inputs) input.refresh();
    };
    view.interactive = true;
    view.drawSpots();
    return () => {
      view.interactive = false;
      listening.abort();
    };
  }, [rules, onMove]);

  useLayoutEffect(() => {
    if (table.current && suggestion) return markMove(table.current, suggestion);
  }, [position, suggestion, onMove]);

  return html`<div ref=${element} class="table" role="group" aria-label=${label}></div>`;
}
