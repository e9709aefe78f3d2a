// The replay page. Its controls choose a move and a seat to watch from, and the table shows that position.
import { apply } from "./fragments.js";
import { listenToKeys, listenToSwipes } from "./replay/gestures.js";
import { markAddress, markMove } from "./replay/marks.js";
import { Positions } from "./replay/positions.js";
import { animateUpdates } from "./table/animation.js";
import { one, table } from "./table/dom.js";
import { boxOf, finishEffects, setEffectsSpeed } from "./table/effects.js";
import { toast } from "./toast.js";

const MOVE_INTERVAL = 1600; // Milliseconds per move, at normal speed.

const stage = document.getElementById("stage");
const { scrubber, play, speed, seat, hands } = stage.elements;
const highlights = document.getElementById("play-highlights");
const last = Number(scrubber.max);
const byViewpoint = new Map();
let wanted = Number(table().dataset.move);
let latestRequest = 0; // When two positions are loading, only the one requested last is shown.
let timer = null;
let highlighted = null; // While the highlights play: the positions still to come.

const viewpoint = () => `seat=${seat.value}${hands.checked ? "&hands=open" : ""}`;
const isPlaying = () => play.getAttribute("aria-pressed") === "true";

function positions() {
  const url = `${stage.dataset.positions}?${viewpoint()}`;
  const { batch, record } = stage.dataset;
  if (!byViewpoint.has(url)) byViewpoint.set(url, new Positions(url, { batch: Number(batch), last, record }));
  return byViewpoint.get(url);
}

async function show(move, { scrubbing = false } = {}) {
  const [source, request] = [positions(), ++latestRequest];
  wanted = Math.min(Math.max(move, 0), last);
  clearTimeout(timer);
  markMove(wanted, last, viewpoint());
  if (!scrubbing) markAddress();
  if (!source.at(wanted)) {
    stage.setAttribute("aria-busy", true);
    await source.load(wanted).catch(() => {});
    if (request !== latestRequest) return;
  }
  stage.removeAttribute("aria-busy");
  if (!source.at(wanted)) return revertControls();

  finishEffects();
  apply(source.at(wanted));
  if (scrubbing) finishEffects();
  else setEffectsSpeed(Number(speed.value));
  announceMove();
  source.prefetch(wanted);
  if (wanted === last) setPlaying(false);
  if (isPlaying()) timer = setTimeout(() => show(highlighted?.shift() ?? wanted + 1), MOVE_INTERVAL / speed.value);
}

/** Resets the controls to the displayed position after another position has failed to load. */
function revertControls() {
  const shown = table().dataset;
  [wanted, seat.value, hands.checked] = [Number(shown.move), shown.me, "hands" in shown];
  setPlaying(false);
  markMove(wanted, last, viewpoint());
  markAddress();
  toast("unanswered");
}

function announceMove() {
  const said = [one(".log li:last-child"), one(".prompt > b"), one(".reason")];
  document.getElementById("announcer").textContent = said.map((line) => line?.textContent ?? "").join(" ");
}

function setPlaying(on) {
  clearTimeout(timer);
  highlighted = null;
  play.setAttribute("aria-pressed", on);
}

function playHighlights() {
  setPlaying(true);
  highlighted = highlights.dataset.positions.split(" ").map(Number);
  show(highlighted.shift());
  scrollTo(0, 0);
}

function go(move, how) {
  setPlaying(false);
  show(move, how);
}

const actions = {
  first: () => go(0),
  previous: () => go(wanted - 1),
  next: () => go(wanted + 1),
  last: () => go(last),
  toggle() {
    setPlaying(!isPlaying());
    if (isPlaying()) show(wanted === last ? 0 : wanted + 1);
  },
};

/** Scrolls back up to the table, which on a phone is off screen while the user is at the lists below it. */
function bringTableIntoView() {
  if (boxOf(table()).top < 0) scrollTo(0, 0);
}

play.addEventListener("click", actions.toggle);
scrubber.addEventListener("input", () => go(Number(scrubber.value), { scrubbing: true }));
scrubber.addEventListener("change", markAddress);
document.addEventListener("change", ({ target }) => {
  if (target === hands || target.name === "seat") show(wanted);
});
document.addEventListener("click", (event) => {
  const [link, pen] = [event.target.closest("a[data-goes]"), event.target.closest("[data-seat]")];
  if (pen) {
    seat.value = pen.dataset.seat;
    show(wanted);
  } else if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    seat.value = link.dataset.from ?? seat.value;
    go(Number(new URL(link.href).searchParams.get("move")));
    bringTableIntoView();
  } else if (event.detail && event.target.closest("#play, [name=seat]")) {
    bringTableIntoView();
  }
});
// With the analysis off there are no turning points yet, so the link leads to the review, which plays them.
if (highlights?.dataset.positions) {
  highlights.addEventListener("click", (event) => {
    event.preventDefault();
    playHighlights();
  });
}
listenToKeys(actions);
listenToSwipes(document.getElementById("field"), actions);

// Animate only a single step forward, not a jump or a change of viewpoint.
animateUpdates((before, now) => Number(now.move) === Number(before.move) + 1 && now.me === before.me);
play.hidden = speed.hidden = false;
markMove(wanted, last, viewpoint());
positions().prefetch(wanted);
if (highlights?.dataset.positions && location.hash === "#highlights") playHighlights();
