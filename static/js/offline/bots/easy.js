// A port of games/bots/easy.py.
import { legalMoves, outcome } from "../referee.js";
import { anyOf, exposedPigs, winningMove } from "./sight.js";

const LAST_RESORTS = ["wash", "rain", "dash"];
const orElse = (items, others) => (items.length ? items : others);

export function choose(view, random) {
  const win = winningMove(view);
  if (win) return win;
  const legal = legalMoves(view);
  const plays = legal.filter((move) => move.play && hasAPoint(move, view));
  const smallestExchanges = legal.filter((move) => move.exchange?.length === 1);
  if (!plays.length) return anyOf(orElse(smallestExchanges, legal), random);
  const cards = [...new Set(plays.map((move) => move.play))].sort();
  const preferred = cards.filter((card) => !LAST_RESORTS.includes(card));
  const card = anyOf(orElse(preferred, cards), random);
  const withThatCard = plays.filter((move) => move.play === card);
  return anyOf(withThatCard, random);
}

function hasAPoint(move, view) {
  const isOnRival = move.target?.[0] !== view.seat;
  switch (move.play) {
    case "rain":
      return Math.max(...exposedPigs(view)) > exposedPigs(view)[view.seat];
    case "lightning":
      return isOnRival;
    case "beauty":
      return outcome(view, move).winner === null;
    case "dash":
      return isOnRival && outcome(view, move).winner === null;
    default:
      return true;
  }
}
