// Stands in for the server at an offline table: it takes moves, makes the bots', and sends the table its updates.
import { apply } from "../fragments.js";
import { OFFLINE_MATCH, remember, remembered } from "../storage.js";
import { animateUpdates, launch } from "../table/animation.js";
import { announce, announceUpdates } from "../table/announcer.js";
import { putHandAway, watchCover } from "../table/cover.js";
import { Selection } from "../table/selection.js";
import { discardCounts, moveList, wordsOf } from "./board.js";
import { BOTS } from "./bots/levels.js";
import { part } from "./markup.js";
import { afterMove, recordOf } from "./match.js";
import { remark } from "./moods.js";
import { isOver, viewOf } from "./referee.js";
import { result } from "./result.js";
import { company, table } from "./table.js";
import "../learning/new-cards.js";
import "../table/fit.js";
import "../table/pretty.js";

const element = (id) => document.getElementById(id);
const [NO_TABLE, NO_RESULT, NO_REMARK] = ["table", "panel", "remark"].map((id) => element(id).outerHTML);
const switches = { fast: remembered("offline-fast") === "true", remarks: remembered("offline-remarks") !== "false" };

/** The match that is on the table, or was last. */
export let match = null;
let isShown = false;
let botsTurn;

export function setMatch(changed) {
  match = changed;
}

/** A match is stored before it is shown, as it is online. */
export function store(changed) {
  match = changed;
  element("not-kept").hidden = remember(OFFLINE_MATCH, recordOf(match));
}

export function showTable() {
  const { rules } = match.game;
  isShown = true;
  element("pretty-styles").media = rules.name === "pretty" ? "all" : "not all";
  apply(wordsOf(rules).prompts + wordsOf(rules).guide);
  update();
}

export function clearTable() {
  isShown = false;
  clearTimeout(botsTurn);
  apply(NO_RESULT + NO_TABLE);
}

function update() {
  const [view, players] = [viewOf(match.game, null), company(match)];
  const hasBots = players.some(({ bot }) => bot);
  for (const button of document.querySelectorAll("[data-switch]")) {
    button.hidden = !hasBots;
    button.setAttribute("aria-pressed", switches[button.dataset.switch]);
  }
  apply(`${hasBots && switches.remarks ? remark(view, players) : NO_REMARK}`);
  apply(table(match, { offersSpeed: !switches.fast }) + (isOver(match.game) ? result(match) : NO_RESULT));
  const moves = moveList(view, players);
  element("moves").outerHTML = part("moves", { moves, discards: discardCounts(view) });
  element("moves-beside").innerHTML = moves;
  letBotMove();
}

/** A bot waits while the page is hidden, so that nothing is missed, and two tabs do not both move for it. */
function letBotMove() {
  clearTimeout(botsTurn);
  const view = isShown && !document.hidden && viewOf(match.game, match.game.turn);
  const level = view && match.players[view.turn]?.bot;
  if (!level) return;
  const { botPause, fastBots } = document.body.dataset;
  const pause = 1000 * botPause * (switches.fast ? fastBots : 1);
  botsTurn = setTimeout(() => {
    store(afterMove(match, BOTS[level](view, Math.random)));
    update();
  }, pause);
}

// The table's scripts expect an update to come after the call that asked for it has returned.
const soon = (task) => queueMicrotask(() => isShown && task());

function play(move, cards, pig) {
  store(afterMove(match, move));
  launch(cards, pig);
  putHandAway();
  soon(update);
  return true;
}

function flip(name) {
  switches[name] = !switches[name];
  remember(`offline-${name}`, switches[name]);
  update();
}

element("screens").addEventListener("click", ({ target }) => {
  const name = target.closest("#faster") ? "fast" : target.closest("[data-switch]")?.dataset.switch;
  if (name) flip(name);
  else if (target.closest(".discard")) document.querySelector("[data-opens=moves-sheet]").click();
});
document.addEventListener("visibilitychange", letBotMove);

new Selection({ play, announce });
watchCover(() => soon(() => apply(`${table(match, { revealed: true })}`)));
animateUpdates();
announceUpdates();
