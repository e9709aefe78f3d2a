// The chat box, at a table or in a room.

const lines = () => [...document.querySelectorAll("#chat li")];
const numberOf = (line) => Number(line.id.replace("line-", ""));

/** Calls `show` for each message that has just been sent. Of many at once, only the last three count. */
export function onNewLine(show) {
  let latest = Math.max(0, ...lines().map(numberOf));
  document.addEventListener("fragment:after", ({ target }) => {
    if (target.id !== "chat") return;
    const added = lines().filter((line) => numberOf(line) > latest);
    for (const line of added.slice(-3)) {
      latest = numberOf(line);
      if (line.hasAttribute("data-fresh")) show(line);
    }
  });
}

/** A message as one line of plain text, with its sender's name. */
export function spoken(line) {
  const said = line.querySelector(".said");
  const words = said.firstElementChild.getAttribute("aria-label") ?? said.textContent;
  return `${line.querySelector("small").textContent}${line.matches(".announcement") ? "" : ":"} ${words}`;
}

// Clear the chat input only after the server has saved the message.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id !== "composer" || !detail.successful) return;
  const box = target.elements.text;
  box.value = box.value.replace(detail.requestConfig.parameters.text, "");
});
