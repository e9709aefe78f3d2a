// Only Safari has `standalone`, and a Mac has no touch screen.
const hasTouch = navigator.maxTouchPoints > 0;

export const isIosApp = navigator.standalone === true && hasTouch;
export const isIosSafari = navigator.standalone === false && hasTouch;
