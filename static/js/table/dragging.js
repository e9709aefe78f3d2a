// Lets a player drag a card to a pig. selection.js decides which cards can be dragged and highlights the targets.
import { preventFlings } from "../flings.js";
import { all, onUpdate, table } from "./dom.js";
import { boxOf } from "./effects.js";

const SLIP = 14; // A pointer that moves at most this many pixels is tapping, not dragging.
const REACH = 16; // Pixels by which a drop may miss a pig.

const distance = ({ left, right, top, bottom }, { x, y }) =>
  Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));

/** The pig on which the dragged card would land. For a card that needs no pig, the seat under the pointer. */
function landing({ card, at }) {
  if (!card.dataset.targets) return all(".seat").find((seat) => distance(boxOf(seat), at) === 0);
  const [nearest] = all("[data-pig]").sort((a, b) => distance(boxOf(a), at) - distance(boxOf(b), at));
  return nearest.matches("[data-playable]") && distance(boxOf(nearest), at) <= REACH ? nearest : undefined;
}

/** Sets up card dragging. `drop` receives the target's data-pig value, or undefined if the card needs no pig. */
export function watchDragging({ mayLift, lift, drop }) {
  let held = null;
  let endedAt = -Infinity;

  function paint() {
    const under = held?.lifted && landing(held);
    for (const pig of all("[data-pig]")) pig.classList.toggle("under-card", pig === under);
    for (const card of all("[data-card]"))
      card.classList.toggle("dragged", Boolean(held?.lifted) && card === held.card);
    if (!held?.lifted) return;
    const { card, at, home } = held;
    card.style.setProperty("--drag-x", `${at.x - home.x - home.width / 2}px`);
    card.style.setProperty("--drag-y", `${at.y - home.y - home.height / 2}px`);
  }

  function letGo() {
    held = null;
    paint();
  }

  addEventListener("pointerdown", ({ target, isPrimary, button, pointerId, x, y }) => {
    if (!isPrimary) return;
    endedAt = -Infinity;
    const card = target.closest("[data-card]");
    if (card && button === 0 && mayLift(card)) held = { card, pointerId, from: { x, y }, home: boxOf(card) };
  });

  addEventListener("pointermove", ({ pointerId, x, y }) => {
    if (held?.pointerId !== pointerId) return;
    held.at = { x, y };
    if (!held.lifted && Math.hypot(x - held.from.x, y - held.from.y) > SLIP) {
      held.lifted = true;
      lift(held.card);
    }
    paint();
  });

  addEventListener("pointerup", ({ pointerId, timeStamp }) => {
    if (held?.pointerId !== pointerId) return;
    if (held.lifted) endedAt = timeStamp;
    // The player may have deselected the card with Escape during the drag.
    const target = held.lifted && held.card.matches("[aria-pressed=true]") && landing(held);
    if (target) drop(target.dataset.pig);
    letGo();
  });

  addEventListener("pointercancel", letGo);
  preventFlings(table(), () => held);

  // The browser may follow a drag with a click, which would count as a second tap on the card.
  addEventListener(
    "click",
    (event) => event.detail && event.timeStamp - endedAt < 500 && event.stopPropagation(),
    true,
  );

  // A table update resets the drag classes, so reapply them, or cancel the drag if the card cannot be played.
  onUpdate(() => held && (held.card.isConnected && mayLift(held.card) ? paint() : letGo()));
}
