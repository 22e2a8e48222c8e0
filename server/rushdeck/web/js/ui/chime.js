/** Two short notes. They are synthesised, so there is no file to load. */

const NOTES_HZ = [659, 988];
const GAP_S = 0.14;
const LENGTH_S = 0.5;

/** @type {AudioContext | undefined} */
let audio;

export function chime() {
  // Before the first tap or key, a browser would hold the sound back and play it late.
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [i, frequency] of NOTES_HZ.entries()) {
    const at = audio.currentTime + i * GAP_S;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.001, at + LENGTH_S);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + LENGTH_S);
  }
}
