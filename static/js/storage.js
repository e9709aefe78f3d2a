// What the browser keeps between visits. The privacy page tells of each key. Some browsers keep nothing.

export const OFFLINE_MATCH = "offline-match";

export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export const remembered = (key) => withStorage(() => localStorage.getItem(key));
export const forget = (key) => withStorage(() => localStorage.removeItem(key));

/** Returns whether the value was stored. */
export const remember = (key, value) => withStorage(() => localStorage.setItem(key, value)) !== null;
