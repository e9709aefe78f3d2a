// Renders a whole table, as games/table/updates.py and hand.py do. A test requires the same HTML.
import { board } from "./board.js";
import { joined, part, texts } from "./markup.js";
import { placesOf } from "./match.js";
import { isMidTurn, legalMoves, outcome, viewOf } from "./referee.js";

export const isSharedPhone = ({ players }) => players.filter(({ bot }) => !bot).length > 1;

/** Each player with a face, and each bot with its character's name and lines in the reader's language. */
export function company(match) {
  return match.players.map(({ name, bot }, seat) => {
    if (!bot) return { name: isSharedPhone(match) ? name : texts().alone, face: texts().faces[seat] };
    const number = match.players.slice(0, seat).filter((other) => other.bot === bot).length;
    return { bot, ...texts().bots[bot][number] };
  });
}

/** The seat at the bottom. On a shared phone it is the last to move, until the next hand is revealed. */
export function ownSeat({ game, players }, revealed = false) {
  if (revealed) return game.turn;
  const holders = game.history.filter(({ seat }) => !players[seat].bot);
  return holders.pop()?.seat ?? players.findIndex(({ bot }) => !bot);
}

export function table(match, { revealed = false, offersSpeed = false } = {}) {
  const [players, me] = [company(match), ownSeat(match, revealed)];
  const view = viewOf(match.game, isSharedPhone(match) && !revealed ? null : me);
  const moves = view.history.length;
  const facts = { move: moves, version: moves, size: players.length, ruleset: view.rules.name };
  const losers = placesOf(match)?.flatMap((place, seat) => (place > 1 && !isSharedPhone(match) ? [seat] : [])) ?? [];
  const state =
    view.turn === null ? { state: "finished", losers: losers.join(" ") } : { state: "playing", turn: view.turn };
  return part("table", {
    facts: joined(Object.entries({ ...facts, ...state }).map(([name, value]) => ` data-${name}="${value}"`)),
    me: `${me}`,
    board: board(view, players, me),
    dock: part("dock", { content: joined(dock(view, players[view.turn], revealed, offersSpeed)) }),
  });
}

function dock(view, onTurn, revealed, offersSpeed) {
  if (!onTurn) return [part("prompt", { over: true })];
  const waits = view.seat !== view.turn;
  const prompt = part("prompt", { waits_for: (waits || revealed) && onTurn.name, mid_turn: isMidTurn(view) });
  if (view.seat === null) return [prompt, part(onTurn.bot ? "face_down" : "cover", onTurn)];
  const legal = legalMoves(view);
  const oneAtATime = !legal.some((move) => move.exchange?.length === view.rules.handSize);
  const cards = view.hand.map((kind) =>
    card(
      view,
      kind,
      legal.filter((move) => move.play === kind),
    ),
  );
  const actions = part("actions", waits ? { waits, offers_speed: offersSpeed } : { one_at_a_time: oneAtATime });
  return [prompt, part("hand", { cards: joined(cards) }), actions];
}

function card(view, kind, plays) {
  const aimed = plays.filter((play) => play.target);
  const places = aimed.map(({ target }) => target.join("-"));
  const different = new Set(aimed.map(({ target: [seat, index] }) => `${seat} ${view.pigs[seat][index].code}`));
  const warnings = aimed.map((play) => warning(view, play)).flatMap((why, at) => (why ? [`${places[at]}:${why}`] : []));
  return part("card", {
    card: kind,
    name: texts().cardNames[kind],
    playable: plays.length,
    targets: places.join(" "),
    any_target: different.size === 1 && places[0],
    warnings: warnings.join(" "),
  });
}

function warning(view, play) {
  const [owner] = play.target;
  if (owner === view.seat) return texts().warningsOnOwnPig[play.play];
  return outcome(view, play).winner === owner && "rivalWins";
}
