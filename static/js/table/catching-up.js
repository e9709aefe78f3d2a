// When a player returns to a slow match, replays the moves that this browser has not shown yet.
// Live updates are deferred meanwhile. A tap on the table, or Escape, skips to the current position.
import { apply, parse } from "../fragments.js";
import { onUpdate, table } from "./dom.js";

const FIRST_PAUSE = 700;
const PAUSE = 1400;
const live = document.getElementById("live");
const source = document.getElementById("missed");
const moveOf = (element) => Number(element.dataset.move);

let present = null; // The current table, saved while earlier positions are replayed.
let timer;
let seen = recall();

function recall() {
  try {
    return Number(sessionStorage[source.dataset.url] ?? 0);
  } catch {
    return 0;
  }
}

function noteAsSeen() {
  if (document.hidden) return;
  seen = moveOf(table());
  try {
    sessionStorage[source.dataset.url] = seen;
  } catch {
    // Storage is blocked, so a reload will replay the missed moves again.
  }
}

function playOut(fragment, since) {
  const earlier = [...fragment.children].filter((one) => moveOf(one) >= since && moveOf(one) < moveOf(table()));
  if (present || !earlier.length) return noteAsSeen();
  present = table().cloneNode(true);
  live.classList.add("catching-up");
  showEach(earlier, FIRST_PAUSE);
}

function showEach([next, ...rest], pause) {
  if (!next) return finish();
  apply(next.outerHTML);
  timer = setTimeout(() => showEach(rest, PAUSE), pause);
}

function finish() {
  const { outerHTML } = present;
  present = null;
  clearTimeout(timer);
  live.classList.remove("catching-up");
  apply(outerHTML);
}

/** While missed moves are replayed, saves an incoming table for later, and makes that update change nothing now. */
function holdBack({ target, detail: fresh }) {
  if (!present || target !== table() || !fresh.dataset.version) return;
  if (!(Number(fresh.dataset.version) < Number(present.dataset.version))) present = fresh.cloneNode(true);
  for (const name of Object.keys(fresh.dataset)) delete fresh.dataset[name];
  Object.assign(fresh.dataset, target.dataset);
  fresh.replaceChildren(...target.cloneNode(true).children);
}

function skip(event) {
  if (!present || !(event.key ? event.key === "Escape" : table().contains(event.target))) return;
  event.stopPropagation();
  finish();
}

async function comeBack() {
  const since = seen;
  let isPlaying = false; // Whether the user has started playing (tapped the table). If so, skip the replay.
  table().addEventListener("click", () => (isPlaying = true), { once: true });
  const answer = await fetch(source.dataset.url);
  const html = answer.ok ? await answer.text() : "";
  if (!isPlaying) playOut(parse(html), since);
}

addEventListener("fragment:before", holdBack, true);
addEventListener("click", skip, true);
addEventListener("keydown", skip, true);
onUpdate(noteAsSeen);
document.addEventListener("visibilitychange", () => document.hidden || comeBack().catch(() => {}));
if (!document.hidden) playOut(source.content, seen);
