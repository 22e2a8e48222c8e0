/** Short notes. They are synthesised, so there is no file to load. */

/** @typedef {{notesHz: number[], gapS?: number, lengthS: number, volume: number}} Sound */

/** @type {AudioContext | undefined} */
let audio;

/** @param {Sound} sound */
export function playSound({ notesHz, gapS = 0, lengthS, volume }) {
  // Before the first tap or key, a browser would hold the sound back and play it late.
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [i, frequency] of notesHz.entries()) {
    const at = audio.currentTime + i * gapS;
    const note = new OscillatorNode(audio, { frequency });
    const envelope = new GainNode(audio);
    envelope.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, at + lengthS);
    note.connect(envelope).connect(audio.destination);
    note.start(at);
    note.stop(at + lengthS);
  }
}

export const chime = () =>
  playSound({ notesHz: [659, 988], gapS: 0.14, lengthS: 0.5, volume: 0.2 });
