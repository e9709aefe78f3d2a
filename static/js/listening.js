// Lets invitations reach a page that shows neither a table nor the lobby.
import { Connection } from "./connection.js";

const PASSING_THROUGH = 1500; // A page that is left sooner than this opens no socket.
const REFRESH_EVERY = 30000;

setTimeout(() => {
  const connection = new Connection(document.getElementById("listening"), { quiet: true });
  // Such a page is still of use without a connection, so it does not complain.
  connection.addEventListener("lost", () => (document.getElementById("offline").hidden = true));
}, PASSING_THROUGH);

// No stamp follows who is online, so a list of friends asks again while someone is looking at it.
const list = document.querySelector("[data-refreshes]");
if (list) {
  const refresh = () => document.hidden || htmx.trigger(list, "stale");
  setInterval(refresh, REFRESH_EVERY);
  document.addEventListener("visibilitychange", refresh);
}
