/** True only the first time this tab sees `step`. Redirects use it to run once, so that the Back button works. */
export function isFirstTime(step) {
  try {
    const isNew = sessionStorage.getItem(step) === null;
    sessionStorage.setItem(step, "");
    return isNew;
  } catch {
    return true; // Storage is blocked, so nothing is remembered and every call counts as the first.
  }
}
