/**
 * Where things lie on a table of a given size, in pixels. There are three arrangements: the
 * foundations and stock above the piles; the stock below them, under a phone user's thumb; and
 * both beside them, where height is scarce.
 */

import { CUTS } from "../cards/card.js";
import { UNKNOWN } from "../rules/cards.js";
import { FOUNDATIONS, PILES } from "../rules/position.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @typedef {object} Layout
 * @property {"above" | "below" | "beside"} arrangement
 * @property {number} cardWidth Of a card in a pile. Other places may scale theirs.
 * @property {import("../cards/card.js").Cut} cut
 * @property {Record<string, Box>} slots Where each place's first card lies.
 * @property {number} pileBottom
 * @property {number} wasteReach How far the top card of the waste may lie from its slot.
 */

const ASPECT = CUTS.large.height / 100;
const TALL_ASPECT = CUTS.tall.height / 100;
const SMALL_BELOW_PX = 72;

/** @param {number} x @param {number} y @param {number} width @returns {Box} */
const box = (x, y, width, aspect = ASPECT) => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(width * aspect),
});

/** @param {string[]} places @param {(index: number) => Box} boxOf */
const row = (places, boxOf) => Object.fromEntries(places.map((place, i) => [place, boxOf(i)]));

/** @param {number} width @param {number} height @returns {Layout} */
export function layOutTable(width, height) {
  const tall = width < 560 && height > width * 1.05;
  const flat = height < 440 && width > Math.max(height * 1.55, 440);
  const plan = (tall ? below : flat ? beside : above)(width, height);
  const cardWidth = plan.slots.t0.width;
  return {
    ...plan,
    cardWidth,
    cut: tall ? "tall" : cardWidth < SMALL_BELOW_PX ? "small" : "large",
  };
}

/** @typedef {Omit<Layout, "cardWidth" | "cut">} Plan */

/** @param {number} width @param {number} height @returns {Plan} */
function above(width, height) {
  const pitch = Math.min(width / 10.4, height / 6.6, 150);
  const card = pitch * (pitch < 60 ? 0.93 : 0.89);
  const left = (width - pitch * 9 - card) / 2;
  const top = pitch * 0.2;
  const scale = 0.8;
  const foundationsX = left + pitch * 9 + card - (pitch * 7 + card) * scale;
  const wasteX = left + pitch * 0.94;
  const slots = {
    stock: box(left, top, card * 0.92),
    w: box(wasteX, top, card * 0.92),
    ...row(FOUNDATIONS, (i) => box(foundationsX + i * pitch * scale, top, card * scale)),
    ...row(PILES, (i) => box(left + i * pitch, top + card * 1.3 + Math.max(pitch * 0.3, 26), card)),
  };
  const wasteReach = foundationsX - wasteX - card * 1.3;
  return { arrangement: "above", slots, pileBottom: height - 8, wasteReach };
}

/** @param {number} width @param {number} height @returns {Plan} */
function below(width, height) {
  const pitch = (width - 4) / 10;
  const card = pitch - 2;
  const foundationPitch = (width - 8) / 8;
  const foundation = Math.min(foundationPitch - 6, height / 15);
  const foundationsX = 4 + (foundationPitch - foundation) / 2;
  const hand = Math.min(card * 1.55, height / 11);
  const handY = height - hand * TALL_ASPECT - 26;
  const slots = {
    stock: box(width - hand - 16, handY, hand, TALL_ASPECT),
    w: box(12, handY, hand, TALL_ASPECT),
    ...row(FOUNDATIONS, (i) =>
      box(foundationsX + i * foundationPitch, 10, foundation, TALL_ASPECT),
    ),
    ...row(PILES, (i) => box(3 + i * pitch, foundation * TALL_ASPECT + 26, card, TALL_ASPECT)),
  };
  return { arrangement: "below", slots, pileBottom: handY - 8, wasteReach: width - hand * 2 - 46 };
}

/** @param {number} width @param {number} height @returns {Plan} */
function beside(width, height) {
  const pitch = Math.min(width / 13.3, height / 5.2);
  const card = pitch * 0.93;
  const left = (width - pitch * 13.1) / 2;
  const wasteY = card * ASPECT + 32;
  const slots = {
    stock: box(left, 8, card),
    w: box(left, wasteY, card),
    ...row(PILES, (i) => box(left + pitch * (1.25 + i), 8, card)),
    ...row(FOUNDATIONS, (i) =>
      box(left + pitch * (11.42 + (i % 2) * 0.87), 8 + (i >> 1) * pitch * 1.22, card * 0.87),
    ),
  };
  const wasteReach = height - wasteY - card * ASPECT - 8;
  return { arrangement: "beside", slots, pileBottom: height - 4, wasteReach };
}

/** Where each card of a place lies. @param {Layout} layout @param {string} place
 * @param {string[]} cards @returns {Box[]} */
export function spread(layout, place, cards) {
  const slot = layout.slots[place];
  if (place[0] === "t") return spreadPile(layout, slot, cards);
  if (place === "w") return spreadWaste(layout, slot, cards.length);
  const thickness = place === "stock" ? slot.width / 1400 : 0;
  return cards.map((_, i) => ({ ...slot, y: slot.y - Math.round(Math.min(i, 64) * thickness) }));
}

/** Spaces a pile's cards. A long pile compresses its face-down cards before its face-up ones.
 * @param {Layout} layout @param {Box} slot @param {string[]} cards */
function spreadPile({ cut, pileBottom }, slot, cards) {
  const covered = cards.slice(0, -1);
  const downs = covered.filter((card) => card === UNKNOWN).length;
  const ups = covered.length - downs;
  const room = Math.max(pileBottom - slot.y - slot.height, 0);
  const index = (slot.width * CUTS[cut].strip) / 100;
  const widestDown = slot.width * (cut === "tall" ? 0.3 : 0.16);
  const narrowestDown = Math.min(slot.width * 0.07, room / 30);
  const downStep = Math.max(
    Math.min(widestDown, (room - ups * index) / (downs || 1)),
    narrowestDown,
  );
  const upStep = Math.min(index, (room - downs * downStep) / (ups || 1));
  let y = slot.y;
  return cards.map((card) => {
    const at = { ...slot, y: Math.round(y) };
    y += card === UNKNOWN ? downStep : upStep;
    return at;
  });
}

/** The newest cards fan out as far as there is room; the older ones lie squared beneath.
 * @param {Layout} layout @param {Box} slot @param {number} count */
function spreadWaste({ arrangement, cut, wasteReach }, slot, count) {
  const wanted = (slot.width * CUTS[cut].edge) / 100;
  const fanned = Math.max(Math.floor(wasteReach / wanted), 1);
  const step = Math.min(wasteReach / fanned, wanted * 1.2);
  // Below the piles the top card stays put beside the stock, and the fan grows away from it.
  const squared = count - 1 - fanned;
  const first = arrangement === "below" ? squared : Math.max(squared, 0);
  const axis = arrangement === "beside" ? "y" : "x";
  return Array.from({ length: count }, (_, i) => ({
    ...slot,
    [axis]: Math.round(slot[axis] + Math.max(i - first, 0) * step),
  }));
}

/** @param {Box} a @param {Box} b */
export function overlap(a, b) {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(across, 0) * Math.max(down, 0);
}
