// Sheets are modal dialogs. [data-opens="id"] opens one; [data-closes], Escape or a tap outside closes it.
import { refreshFollowers } from "./fragments.js";

let sheet = null;
let opener = null;
let backButton = null;

export function openSheet(id, from = document.activeElement) {
  const returnTo = sheet?.contains(from) ? opener : from; // One sheet may lead to another.
  closeSheet();
  [sheet, opener] = [document.getElementById(id), returnTo];
  sheet.hidden = false;
  sheet.firstElementChild.focus();
  // Where CloseWatcher is supported, Android's Back button closes the dialog instead of leaving the page.
  backButton = window.CloseWatcher && new CloseWatcher();
  backButton?.addEventListener("close", closeSheet);
  refreshFollowers();
}

export function closeSheet() {
  if (!sheet) return;
  sheet.hidden = true;
  sheet = null;
  backButton?.destroy();
  opener.focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-opens]");
  if (button) openSheet(button.dataset.opens, button);
  else if (target === sheet || target.closest("[data-closes]")) closeSheet();
});

document.addEventListener("keydown", (event) => {
  if (!sheet) return;
  if (event.key === "Escape") closeSheet();
  if (event.key !== "Tab") return;
  const stops = [...sheet.querySelectorAll("a, button, input, select, textarea, summary, [tabindex]")].filter(
    (stop) => stop.offsetParent && !stop.disabled,
  );
  const [edge, other] = event.shiftKey ? [0, stops.length - 1] : [stops.length - 1, 0];
  if (document.activeElement === stops[edge] || !sheet.contains(document.activeElement)) {
    event.preventDefault();
    stops[other].focus();
  }
});
