const element = document.getElementById("toast");
let timer;

/** Show a passing message: one that the page has words for, or any text. */
export function toast(message) {
  element.textContent = element.dataset[message] ?? message;
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), 2500 + element.textContent.length * 50);
}
