// When players share a phone, a "cover" hides the hand between turns, and live updates include no player's cards.
// The reveal button fetches the table with the current player's hand, which is cached here until the turn ends.
import { apply } from "../fragments.js";
import { facts, isCovered, isMidTurn, one, onUpdate, table } from "./dom.js";

// Milliseconds for which the button that shows a hand is disabled, so a double tap cannot expose the next hand.
const LOCKED_FOR = 700;
const ANSWER_TIMEOUT = 4000;
// Safari before 15.4 throws at a selector with :focus-visible.
const KEYBOARD_FOCUS = CSS.supports("selector(:focus-visible)") ? ":focus-visible" : ":focus";

const live = document.getElementById("live");
let covered; // The latest table from the server in which the hand is hidden.
let revealed = null;
let wanted = null; // The move number at which the player asked to see their cards, or null.
let unlocksAt = 0;
let unanswered;
let askForHand;

function fetchHand() {
  wanted = table().dataset.move;
  askForHand(wanted);
}

function coverAgain() {
  revealed = wanted = null;
  if (!covered || covered.dataset.move !== table().dataset.move || !one(".hand")) return;
  covered.dataset.version = table().dataset.version;
  apply(covered.outerHTML);
}

/** Hides the rest of the hand as soon as a move is sent, since the phone may be passed at once. */
export function putHandAway() {
  if (!revealed) return;
  revealed = wanted = null;
  live.classList.add("passing");
  unanswered = setTimeout(coverAgain, ANSWER_TIMEOUT);
}

function showInstead(fresh, other) {
  fresh.dataset.me = other.dataset.me;
  fresh.replaceChildren(...other.cloneNode(true).children);
}

function beforeUpdate(fresh) {
  const { move, version } = fresh.dataset;
  if (fresh.querySelector("[data-action=reveal]")) {
    covered = fresh.cloneNode(true);
    if (revealed?.dataset.move !== move) return;
    // An update (after a chat message, say) would hide the cards that the player is looking at, so keep them shown.
    showInstead(fresh, revealed);
    if (version !== revealed.dataset.version) fetchHand();
  } else if (covered && fresh.querySelector(".hand")) {
    if (wanted === move && table().dataset.move === move) revealed = fresh.cloneNode(true);
    else showInstead(fresh, covered); // The cards arrived after the phone may have changed hands, so hide them.
  } else {
    revealed = null;
    if (fresh.dataset.state !== "playing") covered = null; // Offline, the next match may have no cover.
  }
}

function lockBriefly() {
  const button = one("[data-action=reveal]");
  if (!button) return;
  button.disabled = performance.now() < unlocksAt;
  if (button.disabled) setTimeout(lockBriefly, unlocksAt - performance.now() + 1);
}

/** Whether the player who just moved has another move, and so keeps the phone. */
const movesAgain = (before) =>
  live.matches(".passing") && isMidTurn() && Number(table().dataset.move) === Number(before.move) + 1;

function afterUpdate(before) {
  if (movesAgain(before) && !document.hidden) fetchHand();
  live.classList.remove("passing");
  clearTimeout(unanswered);
  if (isCovered() && (!before.covered || before.move !== table().dataset.move)) {
    unlocksAt = performance.now() + LOCKED_FOR;
    if (before.hadFocus) one(".cover").focus();
  } else if (before.covered && before.hadFocus && one(".hand")) {
    one("[data-card]").focus();
  }
  lockBriefly();
}

/** `ask(number)` must lead to an update with the hand of whoever is on turn after that many moves. */
export function watchCover(ask) {
  askForHand = ask;
  if (isCovered()) {
    covered = table().cloneNode(true);
    unlocksAt = performance.now() + LOCKED_FOR;
    lockBriefly();
  }
  live.addEventListener("click", ({ target }) => target.closest("[data-action=reveal]") && fetchHand());
  document.addEventListener("visibilitychange", () => document.hidden && coverAgain());
  onUpdate(afterUpdate, (fresh) => {
    beforeUpdate(fresh);
    return { ...facts(), hadFocus: Boolean(one(KEYBOARD_FOCUS)) };
  });
}
