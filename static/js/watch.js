// /watch/ shows a live table or a replay. This moves on to the next match when that one ends or stalls.
import { onUpdate, table } from "./table/dom.js";

const RESULT_STAYS = 6000; // Milliseconds.
const LOOKS_AGAIN = 2000;

const next = document.getElementById("watch-next");
const stallsAfter = Number(next.dataset.stallsAfter) * 1000; // NaN for a replay, which the viewer may pause.
let shown;
let timer;

// Replace the history entry, so that Back leaves /watch/ instead of returning to a page that moves on again.
const moveOn = () => location.replace(next.href);

/** Waits while the tab is hidden, a dialog is open or the connection is lost. */
function moveOnWhenFree() {
  const isBusy = document.querySelector(".sheet:not([hidden]), #offline:not([hidden])");
  if (document.hidden || !navigator.onLine || isBusy) timer = setTimeout(moveOnWhenFree, LOOKS_AGAIN);
  else moveOn();
}

function restartTimer() {
  const { state, move } = table().dataset;
  if (shown === `${state} ${move}`) return;
  shown = `${state} ${move}`;
  clearTimeout(timer);
  const isOver = state === "finished";
  next.classList.toggle("counting", isOver);
  if (isOver || stallsAfter) timer = setTimeout(moveOnWhenFree, isOver ? RESULT_STAYS : stallsAfter);
}

next.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  moveOn();
});
// A slow link that the viewer has chosen must not be overtaken by the timer.
addEventListener("beforeunload", () => clearTimeout(timer));
next.style.setProperty("--result-stays", `${RESULT_STAYS}ms`);
onUpdate(restartTimer);
restartTimer();
document.getElementById("play")?.click();
