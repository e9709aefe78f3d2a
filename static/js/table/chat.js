// A table's chat. Each new message also shows beside its sender's seat, so that players need not open the chat.
import { onNewLine, spoken } from "../chat.js";
import { closeSheet } from "../sheets.js";
import { toast } from "../toast.js";
import { announce } from "./announcer.js";
import { wide } from "./beside.js";
import { all, onUpdate, seatAt, table } from "./dom.js";
import { boxOf, react, speak } from "./effects.js";
import { sound } from "./sound.js";

const opener = document.querySelector("[data-opens=chat-sheet]");
const sheet = document.getElementById("chat-sheet");

/** On a wide screen, the chat stays open beside the table. */
function placeChat() {
  if (wide.matches && !sheet.hidden) closeSheet();
  const holder = document.querySelector(wide.matches ? "#chat-beside" : "#chat-sheet > section");
  holder?.append(document.getElementById("chat"));
}

placeChat();
wide.addEventListener("change", placeChat);

// A waiting table loses its chat if it is dealt with nobody to talk to.
onUpdate(() => {
  if (!("noChat" in table().dataset)) return;
  if (!sheet.hidden) closeSheet();
  for (const part of all("[data-chat]", document)) part.remove();
});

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
