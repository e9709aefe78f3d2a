// The entry point of a room's page before the evening's first game.
import { onNewLine, spoken } from "../chat.js";
import { Connection } from "../connection.js";
import { sound } from "../table/sound.js";
import { toast } from "../toast.js";
import "./coming-back.js";

new Connection(document.getElementById("live"));

// On a phone the chat is further down the page.
onNewLine((line) => {
  if (line.hasAttribute("data-own")) return;
  const { top, bottom } = line.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) toast(spoken(line));
  else document.getElementById("announcer").textContent = spoken(line);
  sound("chat");
});
