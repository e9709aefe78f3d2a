// The offline game's entry point. It has two screens, each a step in the history: the start and the table.
import { apply } from "../fragments.js";
import { closeSheet } from "../sheets.js";
import { forget, remembered } from "../storage.js";
import { one } from "../table/dom.js";
import { texts } from "./markup.js";
import { fromRecord, newMatch } from "./match.js";
import { clearTable, match, SAVED_MATCH, setMatch, showTable, store } from "./play.js";
import { choose, matchOnOnePhone, matchWithBots, offerAgain } from "./players.js";
import { chooseLanguage, chosenLanguage, showLanguage } from "./preferences.js";
import { isOver } from "./referee.js";
import { saveRecord, watch } from "./result.js";
import { next, query, watchConnection } from "./site.js";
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

function go(wanted, byKeyboard) {
  if (wanted !== screen) history.pushState(wanted, "");
  show(wanted);
  scrollTo(0, 0);
  if (byKeyboard)
    (screen === "table" ? one("[data-card], .cover") : element("start").querySelector(":checked"))?.focus();
}

function start(fresh, byKeyboard) {
  const wouldLose = isUnfinished() && match.game.history.some(({ seat }) => !match.players[seat].bot);
  if (!fresh || (wouldLose && !confirm(element("toast").dataset.replace))) return;
  element("damaged").hidden = true;
  store(fresh);
  go("table", byKeyboard);
}

function openSavedMatch() {
  const saved = remembered(SAVED_MATCH);
  try {
    setMatch(saved === null ? null : fromRecord(saved));
  } catch {
    setMatch(null);
    forget(SAVED_MATCH);
    element("damaged").hidden = false;
  }
}

function showChosenRules() {
  element("pretty-styles").media = "all";
  apply(texts().rulesets[element("bot-options").elements.ruleset.value].guide);
}

const BUTTONS = {
  "[data-action=play-bot]": (byKeyboard) => start(matchWithBots(), byKeyboard),
  "[data-action=rematch]": (byKeyboard) => start(newMatch(match.game.rules.name, match.players), byKeyboard),
  "[data-action=save-record]": () => saveRecord(match),
  "#watch": () => watch(match),
  "#continue, #last-result": (byKeyboard) => go("table", byKeyboard),
  "[data-to-start]": (byKeyboard) => go("start", byKeyboard),
  "#language": () => chooseLanguage(element("language").value),
  "#rules": showChosenRules,
};

addEventListener("click", ({ target, detail }) => {
  const pressed = Object.keys(BUTTONS).find((selector) => target.closest(selector));
  BUTTONS[pressed]?.(detail === 0);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  const byKeyboard = Boolean(document.querySelector("button:focus-visible"));
  start(event.target.id === "one-phone" ? matchOnOnePhone() : matchWithBots(), byKeyboard);
});
addEventListener("popstate", ({ state }) => show(state));

// Another tab has moved, or this page has come back from the browser's memory, where it heard of nothing.
function followStorage() {
  openSavedMatch();
  show(screen);
}
addEventListener("storage", ({ key }) => key === SAVED_MATCH && followStorage());
addEventListener("pageshow", ({ persisted }) => persisted && remembered(SAVED_MATCH) && followStorage());

showLanguage(chosenLanguage());
openSavedMatch();
if (match) offerAgain(match);
choose(query);
// Someone who was on the way to another page, or to a new game, is only offered the unfinished one.
const resumes = isUnfinished() && !query.unsent && (next ?? "/") === "/";
show(typeof history.state === "string" ? history.state : resumes && "table");
history.replaceState(screen, "");
watchConnection(() => screen === "table");
document.body.removeAttribute("data-loading");
