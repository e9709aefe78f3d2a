// Opens a socket for notifications, such as invitations, on pages that have no socket of their own.
import { Connection } from "./connection.js";

const PASSING_THROUGH = 1500; // Milliseconds before connecting, so that a brief visit opens no socket.
const REFRESH_EVERY = 30000;

setTimeout(() => {
  const connection = new Connection(document.getElementById("listening"), { quiet: true });
  // A page that uses its socket only for notifications still works without it, so hide the offline warning.
  connection.addEventListener("lost", () => (document.getElementById("offline").hidden = true));
}, PASSING_THROUGH);

// The server does not push changes in who is online, so the friends list polls while the tab is visible.
const list = document.querySelector("[data-refreshes]");
if (list) {
  const refresh = () => document.hidden || htmx.trigger(list, "stale");
  setInterval(refresh, REFRESH_EVERY);
  document.addEventListener("visibilitychange", refresh);
}
