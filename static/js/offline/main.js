// The offline game's entry point. It has two screens, each a step in the history: the start and the table.
import { apply } from "../fragments.js";
import { closeSheet, openSheet } from "../sheets.js";
import { OFFLINE_MATCH, remembered } from "../storage.js";
import { texts } from "./markup.js";
import { fromRecord, newMatch } from "./match.js";
import { clearTable, match, setMatch, showTable, store } from "./play.js";
import { matchOnOnePhone, matchWithBots, offerAgain, offerUnsent } from "./players.js";
import { chooseLanguage, chosenLanguage, showLanguage } from "./preferences.js";
import { isOver } from "./referee.js";
import { saveRecord, watch } from "./result.js";
import { next, unsentForm, watchConnection } from "./site.js";
import "../ruleset-choice.js";
import "../taps.js";

const element = (id) => document.getElementById(id);
const isUnfinished = () => Boolean(match) && !isOver(match.game);
let screen = null;

function show(wanted) {
  screen = wanted === "table" && match ? "table" : "start";
  closeSheet();
  clearTable();
  for (const part of document.querySelectorAll("[data-screen]")) part.hidden = part.dataset.screen !== screen;
  document.body.classList.toggle("at-table", screen === "table");
  element("continue").hidden = !isUnfinished();
  element("last-result").hidden = !match || isUnfinished();
  if (screen === "table") showTable();
}

function go(wanted) {
  if (wanted !== screen) history.pushState(wanted, "");
  show(wanted);
  scrollTo(0, 0);
  const first = screen === "table" ? "#table [data-card], #table .cover, #rematch" : "#start .button:not([hidden])";
  document.querySelector(first).focus({ preventScroll: true });
}

function start(fresh) {
  const wouldLose = isUnfinished() && match.game.history.some(({ seat }) => !match.players[seat].bot);
  if (!fresh || (wouldLose && !confirm(element("toast").dataset.replace))) return;
  element("damaged").hidden = true;
  store(fresh);
  go("table");
}

function openSavedMatch() {
  const saved = remembered(OFFLINE_MATCH);
  try {
    setMatch(saved === null ? null : fromRecord(saved));
  } catch {
    setMatch(null);
    element("damaged").hidden = false;
  }
}

function showChosenRules() {
  element("pretty-styles").media = "all";
  apply(texts().rulesets[element("bot-options").elements.ruleset.value].guide);
}

const BUTTONS = {
  "[data-action=play-bot]": () => start(matchWithBots()),
  "[data-action=rematch]": () => start(newMatch(match.game.rules.name, match.players)),
  "[data-action=save-record]": () => saveRecord(match),
  "#watch": () => watch(match),
  "#continue, #last-result": () => go("table"),
  "[data-to-start]": () => go("start"),
  "#language": () => chooseLanguage(element("language").value),
  "#rules": showChosenRules,
};

addEventListener("click", ({ target }) => {
  const pressed = Object.keys(BUTTONS).find((selector) => target.closest(selector));
  BUTTONS[pressed]?.();
});
addEventListener("submit", (event) => {
  event.preventDefault();
  start(event.target.id === "one-phone" ? matchOnOnePhone() : matchWithBots());
});
addEventListener("popstate", ({ state }) => show(state));

// For a move in another tab. A page that the back/forward cache restores has missed such events.
function followStorage() {
  openSavedMatch();
  show(screen);
}
addEventListener("storage", ({ key }) => key === OFFLINE_MATCH && followStorage());
addEventListener("pageshow", ({ persisted }) => persisted && remembered(OFFLINE_MATCH) && followStorage());

showLanguage(chosenLanguage());
openSavedMatch();
if (match) offerAgain(match);
// Someone who was on the way to another page, or to a new game, is only offered the unfinished one.
const resumes = isUnfinished() && !unsentForm && (next ?? "/") === "/";
show(typeof history.state === "string" ? history.state : resumes && "table");
history.replaceState(screen, "");
if (unsentForm) offerUnsent(unsentForm);
else if (screen === "start" && next === "/play/phone/") openSheet("phone-sheet");
watchConnection(() => screen === "table");
document.body.removeAttribute("data-loading");
