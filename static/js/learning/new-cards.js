// At a table with cards that the classic game lacks, the coach explains each of them once to a browser.
// A lesson ends with "Got it" or the player's own move, and the coach leaves after the last one.
import { all, facts, one, onUpdate } from "../table/dom.js";
import { coach, lessons, next, rememberedLessons, showLesson } from "./lessons.js";

const taught = rememberedLessons("localStorage", `taught:${coach.dataset.ruleset}`);
const isDue = (lesson) => lessons.includes(lesson) && !taught.has(lesson);
let shown = null;

/** Not by the cards in the hand, which the next person on a shared phone must not learn. */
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
