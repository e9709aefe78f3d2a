const element = document.getElementById("toast");
let timer;

/** Show a short message: either the key of a translated data attribute on #toast, or literal text. */
export function toast(message) {
  element.textContent = element.dataset[message] ?? message;
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), 2500 + element.textContent.length * 50);
}

export function withdrawToast(key) {
  if (element.textContent === element.dataset[key]) element.hidden = true;
}

// Keep the toast across a reload: a request that shows an error may also sign in a new guest, which forces a reload.
addEventListener("pagehide", () => {
  try {
    sessionStorage.toast = element.hidden ? "" : element.textContent;
  } catch {
    // Storage is blocked, so the toast will not survive a reload.
  }
});
try {
  if (performance.getEntriesByType("navigation")[0].type === "reload" && sessionStorage.toast)
    toast(sessionStorage.toast);
} catch {
  // Storage or navigation timing is unavailable, so a toast from before the reload cannot be shown again.
}
