/** The win: the cards leave the foundations, wheel around the table as a sunburst, and return. */

import { prefersReducedMotion } from "../preferences.js";
import { FOUNDATIONS } from "../rules/position.js";

export const CELEBRATION_MS = 2600;
const STEPS = 12;

/** @param {import("./table-view.js").TableView} view */
export function celebrate(view) {
  if (prefersReducedMotion()) return;
  const { clientWidth: width, clientHeight: height } = view.element;
  FOUNDATIONS.forEach((place, slot) => {
    view.pieces[place].forEach(({ element, box }, depth) => {
      const outer = slot % 2 === 0;
      const radius = Math.min(width, height) * (outer ? 0.38 : 0.2);
      const start = ((slot >> 1) * 13 + depth) / 52;
      const wheel = Array.from({ length: STEPS + 1 }, (_, step) => {
        const turn = start + (outer ? 0.3 : -0.3) * (step / STEPS);
        const x = (width - box.width) / 2 + radius * Math.sin(turn * 2 * Math.PI);
        const y = (height - box.height) / 2 - radius * Math.cos(turn * 2 * Math.PI);
        const transform = `translate(${x}px, ${y}px) rotate(${turn}turn)`;
        return { transform, offset: 0.2 + 0.62 * (step / STEPS) };
      });
      const home = { transform: `translate(${box.x}px, ${box.y}px) rotate(0turn)` };
      element.animate([{ ...home, easing: "ease-out" }, ...wheel, home], {
        duration: CELEBRATION_MS - 300,
        delay: 200 + (12 - depth) * 12,
      });
    });
  });
}
