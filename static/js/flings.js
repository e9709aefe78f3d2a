// Chromium takes a quick drag for a fling, even where touch-action lets nothing scroll.
// The next tap then only stops the fling, and clicks nothing. A cancelled touchmove starts no fling.

/** `isOwnGesture(touch)` must say yes at the finger's first move: after that it is too late to cancel. */
export function preventFlings(element, isOwnGesture) {
  element.addEventListener(
    "touchmove",
    (event) => {
      if (event.cancelable && event.touches.length === 1 && isOwnGesture(event.touches[0])) event.preventDefault();
    },
    { passive: false },
  );
}
