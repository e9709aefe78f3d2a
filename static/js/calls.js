// A call is an inbox line that cannot wait, such as an invitation. It rings once, and stays in view.
import { ring } from "./table/sound.js";

const strip = document.getElementById("strip");
const calls = () => [...document.querySelectorAll("[data-call]")].map((call) => call.dataset.call);
const heard = new Set(calls());

// On the strip itself, so that it runs before taps.js measures where the new buttons are.
const keepInView = () => strip.parentElement.classList.toggle("calling", Boolean(strip.querySelector(".call")));
strip.addEventListener("fragment:after", keepInView);
keepInView();

document.addEventListener("fragment:after", () => {
  const fresh = calls().filter((call) => !heard.has(call));
  for (const call of fresh) heard.add(call);
  if (fresh.length) ring();
});
