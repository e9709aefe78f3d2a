// The match page's entry point. It sets up the connection, move selection, the clock and the animations.
import { Connection } from "./connection.js";
import { animateUpdates, launch } from "./table/animation.js";
import { announce, announceUpdates } from "./table/announcer.js";
import { runClock } from "./table/clock.js";
import { putHandAway, watchCover } from "./table/cover.js";
import { onUpdate, table, words } from "./table/dom.js";
import { Selection } from "./table/selection.js";
import { toast, withdrawToast } from "./toast.js";

const live = document.getElementById("live");
const connection = new Connection(live);
const selection = new Selection({ play, announce });

function post(url, values) {
  return htmx.ajax("POST", url, { source: live, swap: "live", values }).catch(() => {});
}

/** Send a move by socket, or else by POST. Returns false when offline. */
function play(move, cards, pig) {
  if (connection.offline) {
    toast(words.notSent);
    return false;
  }
  const message = { number: Number(table().dataset.move), move };
  if (!connection.send(message)) {
    post(live.dataset.moveUrl, { message: JSON.stringify(message) }).then(() => selection.release());
  }
  launch(cards, pig);
  putHandAway();
  return true;
}

live.addEventListener("click", ({ target }) => {
  if (target.closest("[data-action=idle]")) post(live.dataset.idleUrl, { number: table().dataset.move });
  else if (target.closest(".discard")) document.querySelector("[data-opens=moves-sheet]").click();
});
// A relative URL in the table belongs to the match, even when the page is a room's.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!detail.path.startsWith("/")) detail.path = live.dataset.matchUrl + detail.path;
});
// While the player's clock runs, every link asks first.
document.addEventListener("click", (event) => {
  const question = document.getElementById("before-going")?.textContent;
  if (question && event.target.closest("a[href]") && !confirm(question)) event.preventDefault();
});
document.addEventListener("fragment:refused", () => selection.release());
connection.addEventListener("lost", () => selection.release());

// Reload if the host changes the ruleset before the deal, because each ruleset has its own images and scripts.
const { ruleset } = table().dataset;
onUpdate(() => table().dataset.ruleset === ruleset || location.reload());

// If the table moves on, the move whose answer was lost has arrived, or no longer matters.
onUpdate(() => withdrawToast("unanswered"));

watchCover((number) => post("hand/", { number }));
animateUpdates();
announceUpdates();
runClock(connection);
