// A call is an inbox line that cannot wait, such as an invitation. It rings once, and stays in view.
import { ring } from "./table/sound.js";

const strip = document.getElementById("strip");
const calls = () => [...document.querySelectorAll("[data-call]")].map((call) => call.dataset.call);
const heard = new Set(calls());

// On the status bar itself, so that it runs before taps.js measures where the new buttons are.
const keepInView = () => strip.parentElement.classList.toggle("calling", Boolean(strip.querySelector(".call")));
strip.addEventListener("fragment:after", keepInView);
keepInView();

document.addEventListener("fragment:after", () => {
  const fresh = calls().filter((call) => !heard.has(call));
  for (const call of fresh) heard.add(call);
  if (!fresh.length) return;
  ring();
  // A round that has begun fetches its player, but not from a table where they are playing.
  const isPlaying = document.querySelector("#table[data-state=playing] [data-card]");
  // Their own table may have connected just after the roll call, and is taking the seat back.
  const isAtOwnTable =
    document.getElementById("to-tournament") && document.querySelector("#table[data-state=playing]:not([data-me=''])");
  if (!isPlaying && !isAtOwnTable) strip.querySelector("[data-goes-by-itself]")?.click();
});
