// A match is a game with its players and its deal. It is stored as an ordinary record (docs/formats.md).
import RULESETS from "../../exported/rulesets.js";
import { BOTS } from "./bots/levels.js";
import { after, deal, inOrder, isOver } from "./referee.js";

function shuffled(cards, random) {
  const keyed = cards.map((card) => [random(), card]);
  return keyed.sort(([a], [b]) => a - b).map(([, card]) => card);
}

function dealt(rules, players, first, deck) {
  return { players, first, deck, game: deal(rules, players.length, first, deck) };
}

export const hasRoomFor = (ruleset, seats) => seats in RULESETS[ruleset].pigsPerSeat;

/** Each player is { name }, with `bot` for a bot's level. */
export function newMatch(ruleset, players, random = Math.random) {
  const rules = RULESETS[ruleset];
  return dealt(rules, players, Math.floor(random() * players.length), shuffled(rules.deck, random));
}

export function afterMove(match, move, random = Math.random) {
  return { ...match, game: after(match.game, move, (cards) => shuffled(cards, random)) };
}

export function placesOf({ game, players }) {
  return game.winner === null ? null : players.map((_, seat) => (seat === game.winner ? 1 : 2));
}

export function recordOf(match) {
  const { players, first, deck, game } = match;
  const moves = game.history.map(({ seat, move, reshuffle }) => ({ seat, ...move, reshuffle }));
  const ended = { reason: game.winner === null ? "move_limit" : "won", places: placesOf(match) };
  return JSON.stringify({
    ...game.rules.recordHead,
    players,
    first,
    deck,
    moves,
    ended: isOver(game) ? ended : undefined,
  });
}

/** Plays a record through, so that what comes back is sound. Throws if any of it is not. */
export function fromRecord(text) {
  const { format, version, ruleset = "classic", players, first, deck, moves } = JSON.parse(text);
  const rules = RULESETS[ruleset];
  const isPlayer = ({ name, bot }) => typeof name === "string" && (!bot || Object.keys(BOTS).includes(bot));
  const checked = (pile, cards) => {
    ensure(`${inOrder(rules, pile)}` === `${inOrder(rules, cards)}`);
    return pile;
  };
  ensure(format === rules.recordHead.format && version >= 1 && version <= rules.recordHead.version);
  ensure(hasRoomFor(rules.name, players.length) && players.every(isPlayer) && players.some(({ bot }) => !bot));
  ensure(Number.isInteger(first) && first in players && Array.isArray(moves));

  const match = dealt(rules, players, first, checked(deck, rules.deck));
  for (const move of moves) {
    ensure(move.seat === match.game.turn);
    match.game = after(match.game, move, (cards) => checked(move.reshuffle, cards));
  }
  return match;
}

function ensure(holds) {
  if (!holds) throw new Error("The record is damaged.");
}
