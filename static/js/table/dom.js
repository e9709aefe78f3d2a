// Helpers that read the #table element. The game's state is in the DOM, and JavaScript keeps no copy.

export const words = document.getElementById("words")?.dataset ?? {};
export const table = () => document.getElementById("table");
export const all = (selector, within = table()) => [...within.querySelectorAll(selector)];
export const one = (selector) => table().querySelector(selector);
export const pigAt = (place) => one(`[data-pig="${place}"]`);
export const seatAt = (index) => one(`[data-seat="${index}"]`);
export const isMyTurn = () => table().dataset.turn === table().dataset.me && Boolean(one(".hand"));
/** Whether the seat on turn has moved already, and moves again. */
export const isMidTurn = () => Boolean(one(".moves-left"));
export const isCovered = () => Boolean(one("[data-action=reveal]"));

/** Run `after(kept)` once each new table is shown, where `kept = before(newTable)` ran just before. */
export function onUpdate(after, before = () => {}) {
  let kept;
  document.addEventListener("fragment:before", ({ target, detail }) => {
    if (target.id === "table") kept = before(detail);
  });
  document.addEventListener("fragment:after", ({ target }) => {
    if (target.id === "table") after(kept);
  });
}

export const facts = () => ({ ...table().dataset, myTurn: isMyTurn(), covered: isCovered() });
