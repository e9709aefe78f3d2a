// A port of games/bots/expert.py, with the inputs of `seat_features` in games/bots/learning/features.py.
import EXPERTS from "../../../exported/expert.js";
import { goingOnAfter, legalMoves, moveKey, outcome, toGo } from "../referee.js";
import { Network } from "./network.js";
import { best, count, winningMove } from "./sight.js";

const networks = new Map();

export function choose(view, random) {
  return winningMove(view) ?? best(legalMoves(view), judge(view), random);
}

/** Returns a function that estimates the player's chance to win after a move. */
export function judge(view) {
  const layers = EXPERTS[view.rules.name].networks[view.pigs.length];
  if (!networks.has(layers)) networks.set(layers, new Network(layers));
  const whateverTheMove = [...cardsToCome(view), ...rivalsTells(view)];
  const known = new Map(); // Many moves, and many orders of moves, lead to the same position.

  function chance(move, from) {
    const { pigs, kept, winner, goesOn } = outcome(from, move);
    if (winner !== null) return Number(winner === view.seat);
    const key = `${pigs.map((row) => row.map((pig) => pig.code).sort())} ${kept} ${goesOn}`;
    if (!known.has(key)) known.set(key, goesOn ? bestChance(goingOnAfter(from, move)) : estimate(pigs, kept));
    return known.get(key);
  }

  const bestChance = (from) => Math.max(...legalMoves(from).map((move) => chance(move, from)));

  function estimate(pigs, hand) {
    const rows = startingAt(view.seat, pigs).flatMap((row) => rowInputs(view.rules, row));
    return networks.get(layers).chances([...rows, ...handInputs(view.rules, hand), ...whateverTheMove])[0];
  }

  return (move) => chance(move, view);
}

const startingAt = (seat, bySeat) => [...bySeat.slice(seat), ...bySeat.slice(0, seat)];
const copies = (rules, cards) => rules.cards.map((kind) => count(cards, (card) => card === kind));

function rowInputs(rules, row) {
  const ways = Object.keys(toGo(rules, Array(row.length).fill(rules.pigs[rules.newPig])));
  const left = toGo(rules, row);
  return [
    ...rules.pigs.map((state) => count(row, (pig) => pig === state) / 2),
    ...[1, 2].flatMap((cards) => ways.map((way) => Number(left[way] === cards))),
  ];
}

function handInputs(rules, hand) {
  const held = copies(rules, hand);
  return [...[0, 1].flatMap((most) => held.map((n) => Number(n > most))), (rules.handSize - hand.length) / 2];
}

function cardsToCome({ rules, hand, discards, pigs }) {
  const seen = [...hand, ...discards, ...pigs.flat().flatMap((pig) => pig.cards)];
  const [all, gone, unseen] = [copies(rules, rules.deck), copies(rules, seen), rules.deck.length - seen.length];
  const pile = unseen - rules.handSize * (pigs.length - 1);
  return [...all.map((n, kind) => (4 * (n - gone[kind])) / Math.max(unseen, 1)), (2 * pile) / rules.deck.length];
}

/** What the first move of each rival's last turn reveals about their hand. */
function rivalsTells({ rules, history, pigs, seat }) {
  const { tells, kindsOfTell } = EXPERTS[rules.name];
  const told = pigs.map(() => 0);
  history.forEach((turn, at) => {
    if (history[at - 1]?.seat !== turn.seat) told[turn.seat] = tells[moveKey(turn.move)];
  });
  const [, ...rivals] = startingAt(seat, told);
  return rivals.flatMap((tell) => Array.from({ length: kindsOfTell - 1 }, (_, kind) => Number(tell === kind + 1)));
}
