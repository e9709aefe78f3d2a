const element = document.getElementById("toast");
let timer;

/** Show a short message: either the key of a translated data attribute on #toast, or literal text. */
export function toast(message) {
  element.textContent = element.dataset[message] ?? message;
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), 2500 + element.textContent.length * 50);
}

// A refusal can come with a reload, when the refused request made a guest. Show it again afterwards.
addEventListener("pagehide", () => {
  try {
    sessionStorage.toast = element.hidden ? "" : element.textContent;
  } catch {
    // Without storage, the message ends with this page.
  }
});
try {
  if (performance.getEntriesByType("navigation")[0].type === "reload" && sessionStorage.toast)
    toast(sessionStorage.toast);
} catch {
  // No message was stored.
}
