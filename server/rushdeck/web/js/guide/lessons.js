/** For each game, a short one that is nearly won, and the steps that lead through it. */

/** @import { Position } from "../rules/position.js" */

/**
 * @typedef {object} Step
 * @property {string} move What a tap on its cards must also do.
 * @property {string} title
 * @property {string} text
 * @property {boolean} [drag] Teaches dragging, and not tapping.
 */

/** @typedef {{start: Position, steps: Step[]}} Lesson */

/** @param {string} cards */
const split = (cards) => cards.split(" ").filter(Boolean);

/** The hearts of one deck and the spades from the eight up are all that is left to send home.
 * @param {string[]} piles Each from the bottom, with a bar after any face-down cards.
 * @param {string} stock @returns {Position} */
const endgame = (piles, stock) => ({
  tableau: piles.map((pile) => {
    const [up, down = ""] = pile.split("|").reverse();
    return { down: split(down), up: split(up) };
  }),
  foundations: [13, 13, 13, 13, 13, 0, 13, 7],
  waste: [],
  stock: split(stock),
  pass: 1,
  canUndo: false,
  previous: null,
});

const ACE = {
  move: "t2>f",
  title: "Send cards home",
  text: "All 104 cards go to the eight foundations, and this game is nearly there. An ace starts one.",
};
const FROM_WASTE = {
  move: "w>f",
  title: "Play from the waste",
  text: "Only its top card can move, to a foundation or to a pile.",
};
const UNDO = {
  move: "u",
  title: "Change your mind",
  text: "You can take back any move that showed you no new card.",
};

/** By the game's id. @type {Record<string, Lesson | undefined>} */
export const LESSONS = {
  "double-gold-rush": {
    start: endgame(
      ["KH QS", "QH JS", "AH", "9H|2H", "5H|9S", "4H|8H", "JH", "TH", "TS", "6H|KS"],
      "8S 7H 3H",
    ),
    steps: [
      ACE,
      {
        move: "t3>f",
        title: "Build up in suit",
        text: "A foundation runs from ace to king. A face-down card turns up once you uncover it.",
      },
      {
        move: "t5>t4",
        title: "Red on black",
        text: "Piles build down in alternating colours. That is how you uncover cards.",
        drag: true,
      },
      {
        move: "t4>t7x2",
        title: "Runs move together",
        text: "Cards that are built on each other move as one.",
        drag: true,
      },
      { move: "t9>t2", title: "Kings fill gaps", text: "Only a king can go on an empty pile." },
      {
        move: "d",
        title: "Draw from the stock",
        text: "When it runs out, turn the waste over. You get three passes, drawing three cards, then two, then one.",
      },
      FROM_WASTE,
      UNDO,
    ],
  },
  "thieves-rush": {
    start: endgame(
      ["KS JH", "KH", "AH", "QS 9S", "TH 9H", "5H 4H 8H", "QH 2H", "8S 7H", "TS", "6H JS"],
      "3H",
    ),
    steps: [
      ACE,
      { move: "t6>f", title: "Build up in suit", text: "A foundation runs from ace to king." },
      {
        move: "t5>t4",
        title: "Build down in suit",
        text: "A card goes on the next higher one of its suit. Only one card moves at a time.",
        drag: true,
      },
      {
        move: "t9>t2",
        title: "Gaps are precious",
        text: "An empty pile takes any card. Use it to dig out a low one.",
        drag: true,
      },
      {
        move: "d",
        title: "Draw from the stock",
        text: "You get one pass, a card at a time. So look for moves before you draw.",
      },
      FROM_WASTE,
      UNDO,
    ],
  },
};
