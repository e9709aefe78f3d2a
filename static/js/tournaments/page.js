// Keeps a tournament's page up to date, and redirects a player to their table when it is ready.
import { Connection } from "../connection.js";
import { runCountdowns } from "./countdown.js";
import { isFirstTime } from "./once.js";

const own = document.getElementById("own");

function goToTable() {
  const table = own.dataset.ownTable;
  if (!table || !isFirstTime(`to ${table}`)) return;
  // All players are redirected at once, so cancel the panel's pending refresh to reduce server load.
  document.querySelector("#live > [data-follows]")?.remove();
  location.assign(table);
}

function markOwnRows() {
  for (const row of document.querySelectorAll(`#board [data-entry="${own.dataset.ownEntry}"]`)) row.classList.add("me");
}

runCountdowns(new Connection(document.getElementById("live")));
for (const update of [goToTable, markOwnRows]) {
  update();
  document.addEventListener("fragment:after", update);
}
