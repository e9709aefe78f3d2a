// A "call" is an urgent notification, such as an invitation. It plays a sound once and stays on screen.
import { ring } from "./table/sound.js";

const strip = document.getElementById("strip");
const calls = () => [...document.querySelectorAll("[data-call]")].map((call) => call.dataset.call);
const heard = new Set(calls());

// Listen on the status bar, not the document, so that this runs before taps.js measures the new buttons.
const keepInView = () => strip.parentElement.classList.toggle("calling", Boolean(strip.querySelector(".call")));
strip.addEventListener("fragment:after", keepInView);
keepInView();

document.addEventListener("fragment:after", () => {
  const fresh = calls().filter((call) => !heard.has(call));
  for (const call of fresh) heard.add(call);
  if (!fresh.length) return;
  ring();
  // When a tournament round begins, send the player to it, unless they are playing at another table.
  const isPlaying = document.querySelector("#table[data-state=playing] [data-card]");
  // A player who reached their tournament table just after the no-show check is retaking the seat, so stays too.
  const isAtOwnTable =
    document.getElementById("to-tournament") && document.querySelector("#table[data-state=playing]:not([data-me=''])");
  if (!isPlaying && !isAtOwnTable) strip.querySelector("[data-goes-by-itself]")?.click();
});
