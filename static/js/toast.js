const element = document.getElementById("toast");
let timer;

/** Show a short message: either the key of a translated data attribute on #toast, or literal text. */
export function toast(message) {
  element.textContent = element.dataset[message] ?? message;
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), 2500 + element.textContent.length * 50);
}
