// The guided match: each lesson is shown once, when the table first gives a reason for it.
// A lesson stays until the learner taps or moves, so the bot's moves never cut reading short.
import { announce } from "../table/announcer.js";
import { all, facts, isMyTurn, one, onUpdate, table } from "../table/dom.js";

const coach = document.getElementById("coach");
const next = document.getElementById("next-lesson");
const STORAGE_KEY = `taught:${location.pathname}`;
const taught = new Set(loadTaught());
let shown = null;

/** The lessons that apply to this position and have not been shown, most urgent first. */
function dueLessons() {
  const cards = (selector) => all(selector).map((card) => card.dataset.card);
  const played = all(".log li").map((move) => move.dataset.play.split(" ")[0]);
  const lessons = [
    "goal",
    "turn",
    isMyTurn() && !one("[data-targets]") && "stuck",
    one(".pig.dirty") && "rain", // A whole match can pass without this card, so it is not waited for.
    ...played.reverse(),
    one(".seat:not(:first-child) .flag") && "danger",
    one(".seat:first-child .flag") && "nearly",
    ...cards("[data-targets]"),
    ...cards("[data-card]"),
  ];
  return lessons.filter((lesson) => lesson && !taught.has(lesson));
}

function show(lesson = "rest") {
  for (const text of coach.querySelectorAll("[data-lesson]")) {
    text.hidden = text.dataset.lesson !== lesson;
    if (!text.hidden && lesson !== shown) announce(text.textContent);
  }
  shown = lesson;
  next.hidden = lesson === "rest";
}

function finishLesson() {
  taught.add(shown);
  if (shown === "stuck") taught.add("exchange");
  try {
    sessionStorage.setItem(STORAGE_KEY, [...taught].join(" "));
  } catch {
    // Without storage, a reload starts the lessons again.
  }
}

function loadTaught() {
  try {
    return sessionStorage.getItem(STORAGE_KEY)?.split(" ");
  } catch {
    return [];
  }
}

next.addEventListener("click", () => {
  finishLesson();
  show(dueLessons()[0]);
  if (next.hidden) one("[data-card]")?.focus();
});

document.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-card]");
  if (!card) return;
  finishLesson();
  show(card.dataset.card);
});

onUpdate((before) => {
  coach.hidden = table().dataset.state !== "playing";
  if (coach.hidden || before.move === facts().move) return;
  if (!isMyTurn() && shown !== "stuck") return; // That lesson ends as soon as the hand changes.
  finishLesson();
  taught.add("turn"); // The learner has already taken a turn.
  show(isMyTurn() ? dueLessons()[0] : "rest");
}, facts);

show(dueLessons()[0]);
