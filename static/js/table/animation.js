// Plays the animation and sound of each new move, live or in a replay.
import { all, facts, isMidTurn, one, onUpdate, pigAt, seatAt, table } from "./dom.js";
import { boxOf, burst, confetti, deal, fly, holdBack, rain, skipsMotion, strike } from "./effects.js";
import { sound } from "./sound.js";

const FLIGHT = 480;
const OWN_FLIGHT = 260;
const bursts = (kind) => (target, delay) => burst(kind, target, delay);
// The visual effect that each card plays when it lands on a pig or on the whole table.
const EFFECTS = {
  mud: bursts("splash"),
  rain,
  barn: bursts("dust"),
  wash: bursts("bubbles"),
  door: bursts("dust"),
  lightning: (target, delay) => strike(target, boxOf(one(".seats")), delay),
  rod: bursts("dust"),
};
let launched = null;

export const addEffects = (effects) => Object.assign(EFFECTS, effects);

/** Starts animating the player's own card immediately, without waiting for the server. */
export function launch(cards, pig) {
  launched = { after: table().dataset.move, landsAt: performance.now() + OWN_FLIGHT };
  sound("card");
  if (skipsMotion()) return;
  const to = boxOf(pig || one(".discard .card"));
  for (const card of cards) fly(card.dataset.card, boxOf(card), to, { duration: OWN_FLIGHT });
}

/** Animates each table update for which `when(before, after)` is true. Both arguments come from `facts()`. */
export function animateUpdates(when = () => true) {
  onUpdate(
    (before) => when(before, facts()) && animate(before),
    () => ({
      ...facts(),
      pigs: new Map(all("[data-pig]").map((pig) => [pig.dataset.pig, pig.className])),
      kept: all("[data-card]:not(.gone)").map((card) => card.dataset.card),
    }),
  );
}

function animate(before) {
  const now = facts();
  let landing = 0;
  if (Number(now.move) > Number(before.move) && before.state === "playing") landing = showMove(before);
  if (now.state === "playing" && (before.state === "waiting" || before.myTurn)) dealIn(before.kept, landing);
  const hasWinner = now.losers || one(".seat.won"); // No seat is marked if the others resigned.
  if (now.state === "finished" && before.state === "playing" && hasWinner) showEnd(now, landing);
}

function showEnd({ me, losers }, delay) {
  if (me && losers?.split(" ").includes(me)) return sound("comfort", delay + 250);
  sound("win", delay + 250);
  if (!skipsMotion()) confetti(delay);
}

/** Animates the latest move, and returns the milliseconds until its card lands. */
function showMove(before) {
  const [kind, seat, ...rest] = one(".log li:last-child").dataset.play.split(" ");
  const isLaunched = launched?.after === before.move && seat === table().dataset.me;
  const landing = isLaunched ? Math.max(launched.landsAt - performance.now(), 0) : FLIGHT;
  launched = null;
  sound(kind, skipsMotion() ? 0 : landing);
  if (skipsMotion()) return 0;

  const from = boxOf(seatAt(seat));
  if (kind === "exchange") {
    rest.forEach((card, index) => {
      const delay = index * 110;
      if (!isLaunched) fly(card, from, boxOf(one(".discard .card")), { duration: FLIGHT + 150, delay });
      if (isLaunched || isMidTurn()) return;
      fly("back", boxOf(one(".draw .card")), from, { duration: FLIGHT, delay: delay + FLIGHT });
    });
    return landing;
  }
  const [place] = rest;
  const target = boxOf(place ? pigAt(place) : one(".seats"));
  if (!isLaunched) fly(kind, from, target, { duration: FLIGHT, linger: !place });
  const looks = (className) => className.replace(" marked", "");
  for (const pig of all("[data-pig]")) {
    const earlier = before.pigs.get(pig.dataset.pig);
    if (looks(earlier) !== looks(pig.className)) holdBack(pig, earlier, landing + (place ? 0 : 450));
  }
  EFFECTS[kind]?.(target, landing);
  return landing;
}

/** Animates newly drawn cards from the draw pile to the hand. `kept` lists the cards that were already held. */
function dealIn(kept, delay) {
  if (skipsMotion()) return;
  for (const card of all("[data-card]")) {
    const index = kept.indexOf(card.dataset.card);
    if (index >= 0) {
      kept.splice(index, 1);
      continue;
    }
    deal(card, boxOf(one(".draw .card")), delay);
    delay += 90;
  }
}
