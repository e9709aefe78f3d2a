// What all the bots work out from a view.
import { goingOnAfter, legalMoves, outcome } from "../referee.js";

export const count = (items, holds) => items.filter(holds).length;
export const has = (pig, trait) => pig.traits.includes(trait);

/** For each seat, its muddy pigs that have nothing else. */
export const exposedPigs = ({ pigs }) => pigs.map((row) => count(row, (pig) => `${pig.traits}` === "dirty"));

/** A move that wins at once, else one that starts a win within this turn, else undefined. */
export function winningMove(view) {
  const moves = legalMoves(view);
  const winsLater = (then) => then && winningMove(then);
  return (
    moves.find((move) => outcome(view, move).winner === view.seat) ??
    moves.find((move) => winsLater(goingOnAfter(view, move)))
  );
}

/** The move with the highest score. A tie is settled at random. */
export function best(moves, score, random) {
  const scores = moves.map(score);
  const highest = Math.max(...scores);
  return anyOf(
    moves.filter((_, at) => scores[at] === highest),
    random,
  );
}

export const anyOf = (items, random) => items[Math.floor(random() * items.length)];
