// Explains each card that is not in the classic game, once per browser.
// A lesson ends on "Got it" or the player's own move. The coach's box is removed after the last lesson.
import { remember, remembered } from "../storage.js";
import { announce } from "../table/announcer.js";
import { all, facts, one, onUpdate } from "../table/dom.js";

const coach = document.getElementById("coach");
const next = document.getElementById("next-lesson");
const texts = all("[data-lesson]", coach);
const lessons = texts.map((text) => text.dataset.lesson);
const key = `taught:${coach.dataset.ruleset}`;
const taught = new Set(remembered(key)?.split(" "));
const isDue = (lesson) => lessons.includes(lesson) && !taught.has(lesson);
let shown = null;

/** Picks the next lesson. It ignores the hand, so that a lesson reveals no card to others on a shared phone. */
function dueLesson() {
  const played = all(".log li").map((move) => move.dataset.play.split(" ")[0]);
  return ["goal", ...played.reverse(), ...lessons].find(isDue);
}

function show(lesson) {
  const { state, me, ruleset } = facts();
  if (!coach.isConnected) return;
  if (state === "waiting" || ruleset !== coach.dataset.ruleset) {
    [shown, coach.hidden] = [null, true];
    return;
  }
  if (!lesson || !me || state !== "playing") return coach.remove();
  for (const text of texts) text.hidden = text.dataset.lesson !== lesson;
  if (lesson !== shown) announce(texts[lessons.indexOf(lesson)].textContent);
  [shown, coach.hidden] = [lesson, false];
}

function finishLesson() {
  if (shown) taught.add(shown);
  remember(key, [...taught].join(" "));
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
  if (before.myTurn && Number(facts().move) > Number(before.move)) finishLesson();
  else show(shown ?? dueLesson());
}, facts);

show(dueLesson());
