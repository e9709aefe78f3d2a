// Explains each card that is not in the classic game, once per browser.
// A lesson ends on "Got it" or the player's own move. The coach's box is removed after the last lesson.
import { all, facts, one, onUpdate } from "../table/dom.js";
import { coach, lessons, next, rememberedLessons, showLesson } from "./lessons.js";

const taught = rememberedLessons("localStorage", `taught:${coach.dataset.ruleset}`);
const isDue = (lesson) => lessons.includes(lesson) && !taught.has(lesson);
let shown = null;

/** Picks the next lesson. It ignores the hand, so that a lesson reveals no card to others on a shared phone. */
function dueLesson() {
  const played = all(".log li").map((move) => move.dataset.play.split(" ")[0]);
  return ["goal", ...played.reverse(), ...lessons].find(isDue);
}

function show(lesson) {
  const { state, me } = facts();
  if (state === "waiting" || !coach.isConnected) return;
  if (!lesson || !me || state !== "playing") return coach.remove();
  showLesson(lesson, { quietly: lesson === shown });
  [shown, coach.hidden] = [lesson, false];
}

function finishLesson() {
  if (shown) taught.add(shown);
  show(dueLesson());
}

next.addEventListener("click", () => {
  finishLesson();
  if (!coach.isConnected) one("[data-card]")?.focus();
});

document.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-card]")?.dataset.card;
  if (isDue(card)) show(card);
});

onUpdate((before) => {
  if (before.myTurn && before.move !== facts().move) finishLesson();
  else show(shown ?? dueLesson());
}, facts);

show(dueLesson());
