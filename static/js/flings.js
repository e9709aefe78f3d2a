// Chromium treats a quick drag as a fling (momentum scroll), even where touch-action forbids scrolling.
// The next tap then only stops the fling and clicks nothing. Cancelling touchmove prevents the fling.

/** `isOwnGesture(touch)` must return true on the first touchmove, because later ones cannot be cancelled. */
export function preventFlings(element, isOwnGesture) {
  element.addEventListener(
    "touchmove",
    (event) => {
      if (event.cancelable && event.touches.length === 1 && isOwnGesture(event.touches[0])) event.preventDefault();
    },
    { passive: false },
  );
}
