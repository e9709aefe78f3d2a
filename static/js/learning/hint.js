// Shows the hint button and highlights the move that the server suggests. The server checks who may get hints.
import { announce } from "../table/announcer.js";
import { all, isMyTurn, one, onUpdate, pigAt, table } from "../table/dom.js";
import { fit } from "../table/fit.js";

const button = document.getElementById("hint");
const advice = document.getElementById("advice");
const isBot = (seat) => seat.querySelector(".face.easy, .face.normal, .face.expert");
const isCurrent = () => advice.dataset.after === table().dataset.move && isMyTurn();
const showAdviceText = () => (one(".hint").textContent = advice.firstElementChild.textContent);

function updateButton() {
  button.hidden = !(one(".hand") && all(".seat").slice(1).every(isBot));
  button.disabled = !isMyTurn();
}

// Highlights the suggested cards and pig. It runs after every table update, which resets their classes.
function markAdvice() {
  const { cards, target, then } = advice.dataset;
  const marks = ["advised", `to-${then}`];
  const hand = all("[data-card]");
  for (const name of cards.split(" ")) {
    const at = hand.findIndex((card) => card.dataset.card === name);
    hand.splice(at, 1)[0].classList.add(...marks);
  }
  if (target) pigAt(target).classList.add(...marks);
  if (then === "exchange") one("[data-action=exchange]").classList.add("advised");
  const reason = advice.querySelector(".reason");
  if (reason && !one(".reason")) one(".centre").prepend(reason.cloneNode(true));
  fit();
}

document.addEventListener("fragment:after", ({ target }) => {
  if (target !== advice || !isCurrent()) return;
  // Clear the player's partial selection, which would change what a tap on a highlighted card does.
  const exchanging = advice.dataset.then === "exchange" && table().matches(".exchanging");
  document.dispatchEvent(new CustomEvent("selection:restart", { detail: { exchanging } }));
  markAdvice();
  showAdviceText();
  announce(advice.textContent);
});
onUpdate(() => {
  updateButton();
  if (!isCurrent()) return;
  markAdvice();
  // Do not overwrite the prompt while the player is selecting a move.
  if (!one("[aria-pressed=true]") && !table().matches(".exchanging")) showAdviceText();
});
updateButton();
