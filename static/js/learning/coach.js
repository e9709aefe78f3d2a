// Runs the tutorial match. Each lesson is shown once, when it first applies to the position.
// A lesson stays until the learner taps or moves, so the bot's moves never cut reading short.
import { all, facts, isMyTurn, one, onUpdate, table } from "../table/dom.js";
import { coach, next, rememberedLessons, showLesson } from "./lessons.js";

const taught = rememberedLessons("sessionStorage", `taught:${location.pathname}`);
let shown = null;

/** The lessons that apply to this position and have not been shown, most urgent first. */
function dueLessons() {
  const cards = (selector) => all(selector).map((card) => card.dataset.card);
  const played = all(".log li").map((move) => move.dataset.play.split(" ")[0]);
  const lessons = [
    "goal",
    "turn",
    isMyTurn() && !one("[data-targets]") && "stuck",
    one(".pig.dirty") && "rain", // Teach the rain card once any pig is muddy: nobody may ever draw that card.
    ...played.reverse(),
    one(".seat:not(:first-child) .flag") && "danger",
    one(".seat:first-child .flag") && "nearly",
    ...cards("[data-targets]"),
    ...cards("[data-card]"),
  ];
  return lessons.filter((lesson) => lesson && !taught.has(lesson));
}

function show(lesson = "rest") {
  showLesson(lesson, { quietly: lesson === shown });
  shown = lesson;
  next.hidden = lesson === "rest";
}

function finishLesson() {
  taught.add(shown);
  if (shown === "stuck") taught.add("exchange");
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
  // During the bot's turn, keep the current lesson on screen, unless it is "stuck" (how to exchange unplayable cards).
  if (!isMyTurn() && shown !== "stuck") return;
  finishLesson();
  taught.add("turn"); // The learner has made a move, so skip the lesson on how to take a turn.
  show(isMyTurn() ? dueLessons()[0] : "rest");
}, facts);

show(dueLessons()[0]);
