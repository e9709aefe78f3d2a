// Plays a game from a ruleset's exported tables (games/offline/exports.py). It knows no card by name.
// A move is { play, target } or { exchange }, as in docs/formats.md. No function changes its arguments.

export const cardsOf = (move) => move.exchange ?? [move.play];
export const moveKey = (move) => [move.exchange ? "exchange" : "play", ...cardsOf(move)].join(" ");
export const inOrder = (rules, cards) => [...cards].sort((a, b) => rules.cards.indexOf(a) - rules.cards.indexOf(b));
export const isOver = (game) => game.winner !== null || game.history.length >= game.rules.moveLimit;
export const isMidTurn = (view) => view.cardsOnTurn < view.rules.handSize;

const replaced = (list, index, item) => list.map((old, at) => (at === index ? item : old));
const without = (hand, cards) => cards.reduce((kept, card) => kept.filter((_, at) => at !== kept.indexOf(card)), hand);

/** Maps each way to win that is still open to a row of pigs to the number of cards that it needs. */
export function toGo(rules, row) {
  const codes = row.map((pig) => pig.code).sort((a, b) => a - b);
  return rules.toGo[codes.join(" ")];
}

export const needs = (rules, row, cards) => Object.values(toGo(rules, row)).includes(cards);

export function winnerOf(rules, pigs) {
  const seat = pigs.findIndex((row) => needs(rules, row, 0));
  return seat < 0 ? null : seat;
}

export function deal(rules, seats, first, deck) {
  const each = (make) => Array.from({ length: seats }, (_, seat) => make(seat));
  return {
    rules,
    pigs: each(() => Array(rules.pigsPerSeat[seats]).fill(rules.pigs[rules.newPig])),
    hands: each((seat) => inOrder(rules, deck.slice(seat * rules.handSize, (seat + 1) * rules.handSize))),
    drawPile: deck.slice(seats * rules.handSize),
    discards: [],
    history: [],
    turn: first,
    winner: null,
  };
}

/** What one seat may know, or with null a spectator. Bots and the table get nothing else. */
export function viewOf(game, seat) {
  const { rules, pigs, hands, discards, history, winner } = game;
  const turn = isOver(game) ? null : game.turn;
  const [hand, cardsOnTurn] = [hands[seat] ?? [], hands[turn]?.length ?? rules.handSize];
  return { rules, seat, hand, pigs, drawPile: game.drawPile.length, discards, history, turn, winner, cardsOnTurn };
}

/** The seat's legal moves, without duplicates: plays first, then exchanges. */
export function legalMoves(view) {
  if (view.seat === null || view.seat !== view.turn) return [];
  return Object.keys(view.rules.hands[view.hand.join(" ")]).flatMap((key) => {
    const [kind, ...cards] = key.split(" ");
    return kind === "exchange" ? [{ exchange: cards }] : playsOf(view, cards[0]);
  });
}

function playsOf({ rules, pigs, seat }, card) {
  if (card in rules.untargeted) return [{ play: card }];
  const fits = (pig, owner) => rules.targeted[card][pig.code]?.[owner === seat ? "own" : "rival"];
  return pigs.flatMap((row, owner) =>
    row.flatMap((pig, index) => (fits(pig, owner) ? [{ play: card, target: [owner, index] }] : [])),
  );
}

/** All that a legal move does before the draw. */
export function outcome(view, move) {
  const { rules, hand } = view;
  let [pigs, discarded] = [view.pigs, cardsOf(move)];
  if (move.target) {
    const [owner, index] = move.target;
    const { becomes, discards } = rules.targeted[move.play][pigs[owner][index].code];
    [pigs, discarded] = [replaced(pigs, owner, replaced(pigs[owner], index, rules.pigs[becomes])), discards];
  } else if (move.play) {
    pigs = pigs.map((row) => row.map((pig) => rules.pigs[rules.untargeted[move.play][pig.code]]));
  }
  const [along, again] = rules.hands[hand.join(" ")][moveKey(move)];
  const [kept, winner] = [without(hand, [...cardsOf(move), ...along]), winnerOf(rules, pigs)];
  return { pigs, kept, winner, discarded: [...discarded, ...along], goesOn: again && winner === null };
}

/** The view after a move that lets the same player move again at once, or else null. */
export function goingOnAfter(view, move) {
  const { pigs, kept, discarded, goesOn } = outcome(view, move);
  if (!goesOn) return null;
  return { ...view, pigs, hand: kept, cardsOnTurn: kept.length, discards: [...view.discards, ...discarded] };
}

/** The game after a move and its draw. `shuffle(cards)` makes the next pile. Throws if the move is not legal. */
export function after(game, wanted, shuffle) {
  const { rules, turn: seat } = game;
  const view = viewOf(game, seat);
  const nameOf = (one) => `${moveKey(one)} ${one.target}`;
  const name = nameOf(wanted.exchange ? { exchange: inOrder(rules, wanted.exchange) } : wanted);
  const move = legalMoves(view).find((legal) => nameOf(legal) === name);
  if (!move) throw new Error(`Move ${game.history.length + 1} is against the rules.`);

  const { pigs, kept, winner, discarded, goesOn } = outcome(view, move);
  const passes = winner === null && !goesOn;
  const needed = passes ? rules.handSize - kept.length : 0;
  const discards = [...game.discards, ...discarded];
  const reshuffle = needed > game.drawPile.length ? shuffle(discards) : undefined;
  const pile = [...game.drawPile, ...(reshuffle ?? [])];
  return {
    rules,
    pigs,
    hands: replaced(game.hands, seat, inOrder(rules, [...kept, ...pile.slice(0, needed)])),
    drawPile: pile.slice(needed),
    discards: reshuffle ? [] : discards,
    history: [...game.history, { seat, move, reshuffle, pigsBefore: game.pigs, pigs }],
    turn: winner === null ? (seat + passes) % pigs.length : null,
    winner,
  };
}
