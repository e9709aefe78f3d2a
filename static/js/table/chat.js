// Shows each new chat message beside its sender's seat, so that players need not open the chat.
import { announce } from "./announcer.js";
import { seatAt, table } from "./dom.js";
import { boxOf, react, speak } from "./effects.js";
import { sound } from "./sound.js";

const lines = () => [...document.querySelectorAll("#chat li")];
const numberOf = (line) => Number(line.id.replace("line-", ""));

export function watchChat() {
  const opener = document.querySelector("[data-opens=chat-sheet]");
  let latest = Math.max(0, ...lines().map(numberOf));
  opener.addEventListener("click", () => {
    opener.classList.remove("unread");
    // The server sends nothing when a mute or a rate limit expires, so fetch the chat again.
    if (document.getElementById("chat-limit")) htmx.trigger("[data-follows~=stamp-chat]", "stale");
  });

  document.addEventListener("fragment:after", ({ target }) => {
    if (target.id !== "chat") return;
    for (const line of lines()
      .filter((line) => numberOf(line) > latest)
      .slice(-3)) {
      latest = numberOf(line);
      if (!line.hasAttribute("data-fresh")) continue;
      const [said, seat] = [line.querySelector(".said"), seatAt(line.dataset.speaker)];
      const face = seat?.querySelector(".face");
      if (face && said.querySelector(".reaction")) react(said.cloneNode(true), boxOf(face));
      else if (seat) speak(said.cloneNode(true), boxOf(seat));
      if (line.dataset.speaker === table().dataset.me) continue;
      announce(`${line.querySelector("p").textContent} ${said.firstElementChild.getAttribute("aria-label") ?? ""}`);
      sound("chat");
      opener.classList.toggle("unread", Boolean(target.closest("[hidden]")));
    }
  });

  // Clear the chat input only after the server has saved the message.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target.id !== "composer" || !detail.successful) return;
    const box = target.elements.text;
    box.value = box.value.replace(detail.requestConfig.parameters.text, "");
  });
}
