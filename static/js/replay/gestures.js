// Keyboard and swipe controls for the replay. The right arrow means "next" in Persian too, as in media players.
import { preventFlings } from "../flings.js";

const SWIPE = 40; // The shortest swipe, in pixels.

export function listenToKeys(actions) {
  const byKey = {
    ArrowLeft: actions.previous,
    ArrowRight: actions.next,
    Home: actions.first,
    End: actions.last,
    " ": actions.toggle,
  };
  document.addEventListener("keydown", (event) => {
    const act = byKey[event.key];
    const handlesKeyItself =
      event.key === " " ? "button, summary, select, [type=checkbox]" : "select, [type=radio], .scrolls";
    if (!act || event.altKey || event.ctrlKey || event.metaKey || event.target.matches(handlesKeyItself)) return;
    event.preventDefault();
    act();
  });
}

export function listenToSwipes(element, actions) {
  let start = null;
  element.addEventListener("touchstart", ({ touches }) => (start = touches.length === 1 ? touches[0] : null), {
    passive: true,
  });
  const isSideways = ({ clientX, clientY }) => Math.abs(clientX - start.clientX) > Math.abs(clientY - start.clientY);
  preventFlings(element, (touch) => start && isSideways(touch));
  element.addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.abs(across) >= Math.max(SWIPE, 2 * Math.abs(down))) (across < 0 ? actions.next : actions.previous)();
  });
}
