/** True the first time in this tab. A page leads on by itself only once, or Back would be a trap. */
export function isFirstTime(step) {
  try {
    const isNew = sessionStorage.getItem(step) === null;
    sessionStorage.setItem(step, "");
    return isNew;
  } catch {
    return true; // Storage is turned off.
  }
}
