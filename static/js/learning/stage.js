// Keeps the box above a stage's table in step with it: a lesson's line, or a challenge's turn.
import { announce } from "../table/announcer.js";
import { all, onUpdate, table } from "../table/dom.js";

const guide = document.getElementById("stage-guide");
const counter = document.getElementById("turn-count");
const digits = new Intl.NumberFormat(document.documentElement.lang);

function follow() {
  const { move, size, state } = table().dataset;
  guide.hidden = state !== "playing";
  guide.classList.toggle("at-the-start", move === guide.dataset.since);
  const turn = Math.floor((move - guide.dataset.since) / size);
  if (counter) counter.textContent = digits.format(turn + 1);
  all("[data-step]", guide).forEach((line, step) => {
    if (step === turn && line.hidden) announce(line.textContent);
    line.hidden = step !== turn;
  });
}

if (guide) {
  table().parentElement.style.setProperty("--you", JSON.stringify(guide.dataset.you));
  onUpdate(follow);
  follow();
}
