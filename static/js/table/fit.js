// Fits the table into the height that the rest of the page leaves, whatever shares the window with it.
// It measures, because Chrome 90 has no container queries, and names, notices and lessons have no fixed height.
import { one, table } from "./dom.js";

// The ways to save height, in the order that they are tried. css/fit.css says what each one gives up.
// Each is taken if the pigs would otherwise be smaller than this share of the table's --comfortable size.
const SAVINGS = { snug: 1, tight: 1, bare: 0.75 };
const [SMALLEST, LARGEST] = [18, 320];
const SLACK = 0.95; // Leaves room for a longer line in the log, so that the pigs need not shrink at the next move.

const main = table().closest("main");
const meadow = table().parentElement;
const styleOf = (element, name) => getComputedStyle(element).getPropertyValue(name).trim();
const topOf = (element) => element.getBoundingClientRect().top;
const mainTop = () => Math.round(topOf(main) + scrollY);

/** The window's height, less all that is above the table and what must stay in view below it. */
function room() {
  const above = mainTop() + topOf(table()) - topOf(meadow.closest(".stage, main")) + meadow.scrollTop;
  const below = [...meadow.children, ...meadow.parentElement.children]
    .filter((part) => styleOf(part, "--below-table") === "1")
    .reduce((sum, part) => sum + part.offsetHeight, 0);
  return Math.round(document.documentElement.clientHeight - above - below);
}

function heightWith(pigs) {
  meadow.style.setProperty("--fit-down", `${pigs}px`);
  return table().offsetHeight;
}

function fitAnew() {
  document.body.classList.remove(...Object.keys(SAVINGS));
  const comfortable = Number.parseFloat(styleOf(table(), "--comfortable"));
  for (const [saving, share] of Object.entries(SAVINGS)) {
    if (heightWith(comfortable * share) > room()) document.body.classList.add(saving);
  }
  const height = Math.max(heightWith(SMALLEST), room()); // If even the smallest pigs do not fit, the table scrolls.
  let [fits, overflows] = [SMALLEST, LARGEST];
  while (overflows - fits > 1) {
    const middle = Math.floor((fits + overflows) / 2);
    if (heightWith(middle) <= height) fits = middle;
    else overflows = middle;
  }
  heightWith(Math.max(Math.floor(fits * SLACK), Math.min(fits, comfortable)));
}

// While these stay the same, the pigs may shrink but never grow, so that they do not change size at every move.
const conditions = () => [room(), main.offsetWidth, table().dataset.state, "hands" in table().dataset].join();
let fittedTo;
const isFitted = () => conditions() === fittedTo && table().offsetHeight <= room();

export function fit() {
  if (isFitted()) return;
  document.body.classList.add("measuring");
  if (one(".seats") && !isFitted()) fitAnew(); // A waiting room has no pigs.
  fittedTo = conditions();
  document.body.style.setProperty("--main-top", `${mainTop()}px`);
  document.body.classList.remove("measuring");
}

// An observer must not resize what it observes, so the work waits for the next frame.
const observer = new ResizeObserver(() => requestAnimationFrame(fit));
observer.observe(table());
observer.observe(document.getElementById("strip"));
addEventListener("resize", fit);
document.addEventListener("fragment:after", fit);
document.fonts.addEventListener("loadingdone", () => {
  fittedTo = null;
  fit();
});
fit();
