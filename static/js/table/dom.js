// Helpers that read the #table element. The game's state is in the DOM, and JavaScript keeps no copy.

export const words = document.getElementById("words")?.dataset ?? {};
export const table = () => document.getElementById("table");
export const all = (selector, within = table()) => [...within.querySelectorAll(selector)];
export const one = (selector) => table().querySelector(selector);
export const pigAt = (place) => one(`[data-pig="${place}"]`);
export const seatAt = (index) => one(`[data-seat="${index}"]`);
export const isMyTurn = () => table().dataset.turn === table().dataset.me && Boolean(one(".hand"));
/** Whether the current player has already moved this turn and has another move to make. */
export const isMidTurn = () => Boolean(one(".moves-left"));
export const isCovered = () => Boolean(one("[data-action=reveal]"));

/** Runs `before(newTable)` just before each table update, then passes what it returned to `after` once updated. */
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
