// Announces moves and turns by screen reader, tab title, sound and vibration.
import { all, facts, isCovered, isMidTurn, isMyTurn, one, onUpdate, words } from "./dom.js";
import { sound, vibrate } from "./sound.js";

const region = document.getElementById("announcer");
let titleMark = "";
const isAwaited = () => isMyTurn() || isCovered();

export function announce(text) {
  if (!text) return;
  region.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region.children.length > 8) region.firstElementChild.remove();
}

function nudge(delay) {
  sound("turn", delay);
  vibrate();
}

function showTurn() {
  const title = document.title.slice(titleMark.length);
  titleMark = isAwaited() ? `${words.yourTurn} · ` : "";
  document.title = titleMark + title;
}

export function announceUpdates() {
  showTurn();
  // If the page opens on the player's turn, alert them, after a delay that lets the browser's audio start.
  if (isMyTurn()) setTimeout(() => isMyTurn() && nudge(), 400);
  onUpdate((before) => {
    showTurn();
    for (const move of all(".log li")) if (move.value > Number(before.move)) announce(move.textContent);
    if (!isAwaited() || ((before.myTurn || before.covered) && before.move === facts().move)) return;
    if (isMidTurn()) return announce(`${one(".prompt b").textContent} ${one(".hint").textContent}`);
    announce(isCovered() ? one(".prompt").textContent : words.yourTurn);
    nudge(900);
  }, facts);

  let told = Boolean(document.getElementById("result"));
  document.addEventListener("fragment:after", () => {
    const headline = document.querySelector("#result h2");
    if (headline && !told) announce(headline.textContent.trim());
    told = Boolean(headline);
  });
}
