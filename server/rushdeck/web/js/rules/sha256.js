/**
 * SHA-256 (FIPS 180-4). `crypto.subtle` is unavailable on plain HTTP, which is how a
 * server on a home network is reached, and replays must work there too.
 */

const PRIMES = Array.from({ length: 310 }, (_, i) => i + 2).filter((candidate, _, all) =>
  all.every((divisor) => divisor >= candidate || candidate % divisor),
);

/** @param {number} root */
const fractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** The hex digest of a text's UTF-8. @param {string} text */
export function sha256(text) {
  const message = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((message.length + 9) / 64) * 64);
  padded.set(message);
  padded[message.length] = 0x80;
  const view = new DataView(padded.buffer);
  view.setUint32(padded.length - 4, message.length * 8);

  let hash = INITIAL;
  for (let offset = 0; offset < padded.length; offset += 64) {
    const words = Array.from({ length: 16 }, (_, i) => view.getInt32(offset + i * 4));
    hash = compress(hash, words);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

/** @param {number[]} hash @param {number[]} words */
function compress(hash, words) {
  for (let i = 16; i < 64; i += 1) {
    const [x, y] = [words[i - 15], words[i - 2]];
    const s0 = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
    const s1 = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
    words[i] = (words[i - 16] + s0 + words[i - 7] + s1) | 0;
  }
  const mixed = words.reduce(([a, b, c, d, e, f, g, h], word, i) => {
    const s1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const t1 = h + s1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + word;
    const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }, hash);
  return hash.map((word, i) => (word + mixed[i]) | 0);
}
