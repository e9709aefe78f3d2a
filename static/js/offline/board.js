// Renders what everyone sees of a table, as games/table/board.py does. A test requires the same HTML.
import { fill, joined, part, texts } from "./markup.js";
import { sulkyPigs, worriedSeats } from "./moods.js";
import { inOrder, isMidTurn, moveKey, needs, toGo } from "./referee.js";

export const wordsOf = (rules) => texts().rulesets[rules.name];
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]);

/** The seats, starting from the one at the bottom, and then the piles and the last moves. */
export function board(view, players, bottom) {
  const [worried, sulky] = [worriedSeats(view), sulkyPigs(view)];
  const seats = players.map((player, index) => seat(view, index, player, worried[index], sulky));
  const piles = [
    part("draw_pile", { count: view.drawPile }),
    part("discard_pile", { count: view.discards.length, top: view.discards[view.discards.length - 1] }),
  ];
  const log = moveList(view, players, Math.max(view.history.length - texts().recentMoves, 0));
  return joined([...seats.slice(bottom), ...seats.slice(0, bottom), part("centre", { piles: joined(piles), log })]);
}

function seat(view, index, { name, face, bot }, worried, sulky) {
  const { rules, history } = view;
  const [row, turn, lastTarget] = [view.pigs[index], index === view.turn, history[history.length - 1]?.move.target];
  const pen = row.map((pig, at) => {
    const place = `${index}-${at}`;
    const looks = ["pig", ...pig.traits, ...classes({ marked: lastTarget?.join("-") === place })].join(" ");
    return part("pig", { place, looks, name: wordsOf(rules).pigNames[pig.code][at], sulky: sulky.includes(place) });
  });
  const flags = Object.entries(toGo(rules, row)).map(([way, left]) => (left === 1 ? part(`about_to_win ${way}`) : ""));
  if (turn && isMidTurn(view)) flags.push(part("moves_left", { count: view.cardsOnTurn }));
  return part("seat", {
    looks: classes({ seat: true, turn, won: needs(rules, row, 0), worried }).join(" "),
    index: `${index}`,
    header: part("seat_header", { index: `${index}`, name, face, is_bot: bot, flags: joined(flags) }),
    pen: joined(pen),
  });
}

export function moveList({ history }, players, after = 0) {
  const lines = history.slice(after).map(({ seat, move }, at) => {
    const owner = move.target?.[0];
    const template = texts().sentences[owner === seat ? `${moveKey(move)} own` : moveKey(move)];
    const what = move.exchange ? ["exchange", seat, ...move.exchange] : [move.play, seat, move.target?.join("-")];
    return part("logged_move", {
      number: `${after + at + 1}`,
      what: what.join(" ").trim(),
      sentence: fill(template, { name: players[seat].name, owner: players[owner]?.name }),
    });
  });
  return joined(lines);
}

export function discardCounts({ rules, discards }) {
  const counts = [...new Set(inOrder(rules, discards))].map((card) => {
    const count = discards.filter((other) => other === card).length;
    return part("discard_count", { card, name: texts().cardNames[card], count });
  });
  return joined(counts);
}
