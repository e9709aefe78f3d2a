// Prevents accidental taps. An invisible element (a "shield") briefly covers the spot just tapped, and any
// control that an update has just added, moved or changed. The keyboard is not affected.
// Using an element, rather than ignoring clicks, makes browser tests wait until the control can be tapped.

const MOMENT = 500;
const FINGER = 56;
const CONTROLS = "a, button, summary, .check";

function shield({ x, y, width, height }, duration = MOMENT) {
  const element = document.createElement("div");
  element.className = "shield";
  element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
  element.onmousedown = (event) => event.preventDefault(); // Leave the focus where it is.
  element.onclick = (event) => event.stopPropagation();
  document.body.append(element);
  setTimeout(() => element.remove(), duration);
}

// Controls inside [data-repeats] are meant to be tapped again and again.
addEventListener("click", ({ target, detail, clientX, clientY }) => {
  if (!detail || target.closest("[data-repeats]") || !(target.closest(CONTROLS) || target.matches(".sheet"))) return;
  const spot = { x: clientX - FINGER / 2, y: clientY - FINGER / 2, width: FINGER, height: FINGER };
  shield(spot);
  try {
    sessionStorage.tap = JSON.stringify([spot, Date.now() + MOMENT]);
  } catch {
    // Storage is blocked, so a double tap's second half may hit a control on the next page.
  }
});

// Keep blocking the spot tapped on the previous page, in case the first half of a double tap opened this page.
try {
  const [spot, until] = JSON.parse(sessionStorage.tap);
  if (until > Date.now()) shield(spot, Math.min(until - Date.now(), MOMENT));
} catch {
  // The previous page saved no tap position, so there is no spot to cover.
}

// Cards and pigs are exempt from accidental-tap blocking, which would delay play. A move needs two taps or a drag.
const controls = () => [...document.querySelectorAll(CONTROLS)].filter((control) => !control.closest(".table"));
const measure = (control) => ({
  box: control.getBoundingClientRect(),
  meaning: ["href", "hx-post", "value"].map((name) => control.getAttribute(name)).join(),
});
const isSame = (was, now) =>
  was?.box.width &&
  was.meaning === now.meaning &&
  Math.hypot(was.box.x - now.box.x, was.box.y - now.box.y) < FINGER / 4;

function isOnTop(control, { x, y, width, height }) {
  const layers = document.elementsFromPoint(x + width / 2, Math.min(y + height / 2, innerHeight - 1));
  return control.contains(layers.find((layer) => !layer.matches(".shield")) ?? null);
}

let before;
document.addEventListener("fragment:before", () => {
  before = new Map(controls().map((control) => [control, measure(control)]));
});
document.addEventListener("fragment:after", () => {
  for (const control of controls()) {
    const now = measure(control);
    if (now.box.width && !isSame(before.get(control), now) && isOnTop(control, now.box)) shield(now.box);
  }
});
