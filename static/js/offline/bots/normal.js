// A port of games/bots/normal.py and pretty_normal.py.
import { legalMoves, outcome } from "../referee.js";
import { best, count, exposedPigs, has } from "./sight.js";

const BUILDING = { door: 3.5, barn: 2, rod: 1 };
const WORTH_KEEPING = ["mud", "beauty", "bird"];

export const choose = (view, random) => best(legalMoves(view), (move) => worth(move, view), random);

export function worth(move, view) {
  if (move.exchange) return 0.1 * move.exchange.reduce((sum, card) => sum + (WORTH_KEEPING.includes(card) ? -1 : 1), 0);
  return (view.rules.name === "pretty" ? prettyWorth : classicWorth)(move, view);
}

function classicWorth({ play, target }, view) {
  if (!target) return worthOfRain(exposedPigs(view), view.seat);
  const [seat, index] = target;
  const row = view.pigs[seat];
  const [traits, dirty] = [row[index].traits.length, count(row, (pig) => has(pig, "dirty"))];
  const aboutToWin = dirty === row.length - 1;
  const threat = aboutToWin ? 3 : dirty / row.length;
  if (play === "mud") return aboutToWin ? 100 : 5 + traits / 10;
  if (play === "wash") return 3 + threat + traits / 10;
  if (play === "lightning") return seat === view.seat ? -1 : 1 + threat / 2 + traits / 2;
  return BUILDING[play] + traits / 2;
}

function prettyWorth(move, view) {
  if (move.play === "bird") return worthOfTheBird(view);
  const { pigs } = outcome(view, move);
  const lost = view.pigs.map((row, seat) => progress(row) - progress(pigs[seat]));
  if (!move.target) return worthOfRain(lost, view.seat);
  const [seat, index] = move.target;
  const row = view.pigs[seat];
  const traits = row[index].traits.length;
  if (move.play === "lightning") {
    if (seat === view.seat) return -1;
    return row[index].look === "dirty" ? 1 + traits / 2 : 0.2;
  }
  if (move.play in BUILDING) {
    return looking(row, "pretty") > looking(row, "dirty") ? 0.05 : BUILDING[move.play] + traits / 2;
  }
  const [before, after] = [progress(row), progress(pigs[seat])];
  if (after === row.length) return seat === view.seat ? 100 : -100;
  if (seat === view.seat) return after > before ? 5 + traits / 10 : -1;
  if (after >= before) return -1;
  return before === row.length - 1 ? 6 : 3 + before / row.length;
}

function worthOfTheBird(view) {
  const useful = legalMoves(view).filter((move) => move.play && move.play !== "bird" && worth(move, view) > 1);
  return count(view.hand, (card) => useful.some((move) => move.play === card)) === 2 ? 50 : -1;
}

function worthOfRain(lost, own) {
  return 4 * (Math.max(...lost.filter((_, seat) => seat !== own)) - lost[own]) - 1;
}

const looking = (row, look) => count(row, (pig) => pig.look === look);
const progress = (row) =>
  Math.max(looking(row, "dirty"), row.some((pig) => has(pig, "door")) ? 0 : looking(row, "pretty"));
