// The page for a one-move exercise. It POSTs the chosen move, and the server responds with the table and a verdict.
import { launch } from "./animation.js";
import { announce } from "./announcer.js";
import { confetti, skipsMotion } from "./effects.js";
import { Selection } from "./selection.js";
import { sound } from "./sound.js";

const form = document.getElementById("answer");
const selection = new Selection({ play, announce });

function play(move, cards, pig) {
  form.elements.move.value = JSON.stringify(move);
  form.querySelector("button").click(); // Safari 15 has no requestSubmit().
  launch(cards, pig);
  return true;
}

// Unlock the hand after the request, so that the player can try again if it was rejected or failed.
form.addEventListener("htmx:afterRequest", () => selection.release());

document.addEventListener("fragment:after", ({ target }) => {
  if (target.id !== "verdict") return;
  target.querySelector("h2").focus({ preventScroll: true });
  announce(target.querySelector(".remarks").textContent.trim());
  if (!target.matches("[data-right]")) return;
  sound("win");
  if (!skipsMotion()) confetti(0);
});

document.addEventListener("click", ({ target }) => {
  if (target.closest(".discard")) document.querySelector("[data-opens=moves-sheet]").click();
});
