// A "call" is an urgent notification, such as an invitation. It plays a sound once and stays on screen.
import { ring } from "./table/sound.js";

const strip = document.getElementById("strip");
const calls = () => [...document.querySelectorAll("[data-call]")].map((call) => call.dataset.call);
const heard = new Set(calls());

// Pins the status bar while it has an urgent notification. This must happen before taps.js measures where the
// buttons are, so the listener is on the bar, which gets the event before the document does.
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
  // Also stay if seated at a tournament table with no cards shown, as when a latecomer is reclaiming their seat.
  const isAtOwnTable =
    document.getElementById("to-tournament") && document.querySelector("#table[data-state=playing]:not([data-me=''])");
  if (!isPlaying && !isAtOwnTable) strip.querySelector("[data-goes-by-itself]")?.click();
});
