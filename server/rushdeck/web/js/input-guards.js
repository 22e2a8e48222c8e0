/** Keeps a held key or a double tap from pressing a button that the player has not seen. */

/** The usual system setting, from press to press. */
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 40;

/** @type {{event: PointerEvent, changedScreen: boolean}[]} The latest press, and the one before. */
let presses = [];

/** Whether a click is the second of a double-click, or of a double tap, which Safari does not count.
 * @param {MouseEvent} click */
export function isSecondTap({ detail }) {
  // A click with a count of 0 comes from a key or a screen reader.
  if (detail !== 1) return detail > 1;
  const [second, first] = presses.map(({ event }) => event);
  return (
    first?.pointerType === "touch" &&
    second.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(second.x - first.x, second.y - first.y) <= DOUBLE_TAP_PX
  );
}

/** @param {import("./store.js").Observable[]} screen What changes when other buttons appear. */
export function guardButtons(screen) {
  for (const source of screen) {
    source.subscribe(() => {
      if (presses[0]) presses[0].changedScreen = true;
    });
  }
  /** @param {PointerEvent} event */
  const notePress = (event) => {
    presses = [{ event, changedScreen: false }, ...presses.slice(0, 1)];
  };
  addEventListener("pointerdown", notePress, { capture: true });
  addEventListener("click", ignoreStrayTap, { capture: true });
  addEventListener("keydown", ignoreHeldEnter);
}

/** When the first tap of two changes the page or closes a dialog, the second lands on whatever is
 * there now, which may start a daily's one attempt. Links are harmless, and still work.
 * @param {MouseEvent} click */
function ignoreStrayTap(click) {
  const onButton = click.target instanceof Element && click.target.closest("button");
  if (!onButton || !presses[1]?.changedScreen || !isSecondTap(click)) return;
  click.preventDefault();
  click.stopPropagation();
}

/** It would press a button again and again, and then answer any dialog that it opened.
 * @param {KeyboardEvent} event */
function ignoreHeldEnter(event) {
  const typing = event.target instanceof HTMLTextAreaElement;
  if (event.key === "Enter" && event.repeat && !typing) event.preventDefault();
}
