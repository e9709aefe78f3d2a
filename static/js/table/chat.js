// Shows each new chat message beside its sender's seat, so that players need not open the chat.
import { onNewLine, spoken } from "../chat.js";
import { toast } from "../toast.js";
import { announce } from "./announcer.js";
import { seatAt } from "./dom.js";
import { boxOf, react, speak } from "./effects.js";
import { sound } from "./sound.js";

export function watchChat() {
  const opener = document.querySelector("[data-opens=chat-sheet]");
  opener.addEventListener("click", () => {
    opener.classList.remove("unread");
    // The server sends nothing when a mute or a rate limit expires, so fetch the chat again.
    if (document.getElementById("chat-limit")) htmx.trigger("[data-follows][hx-get$='/chat/']", "stale");
  });

  onNewLine((line) => {
    const [said, seat] = [line.querySelector(".said"), seatAt(line.dataset.speaker)];
    const face = seat?.querySelector(".face");
    const isOutOfSight = Boolean(line.closest("[hidden]"));
    if (face && said.querySelector(".reaction")) react(said.cloneNode(true), boxOf(face));
    else if (seat) speak(said.cloneNode(true), boxOf(seat));
    else if (isOutOfSight) toast(spoken(line)); // Someone in the room who has no seat.
    if (line.hasAttribute("data-own")) return;
    announce(spoken(line));
    sound("chat");
    opener.classList.toggle("unread", isOutOfSight);
  });
}
