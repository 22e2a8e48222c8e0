import { toast } from "./messages.js";

/** @param {string} text @param {string} done What to say once it is copied. */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    toast(copyBySelecting(text) ? done : "The browser would not copy. Select the text yourself.");
  }
}

/** The fallback for plain HTTP, which has no Clipboard API. @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const field = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "visually-hidden",
  });
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** Opens a phone's share sheet; elsewhere it copies. @param {string} text @param {string} done */
export async function share(text, done) {
  if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copy(text, done);
  await navigator
    .share({ text })
    .catch((error) => (error.name === "AbortError" ? undefined : copy(text, done)));
}
