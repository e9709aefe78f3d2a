// A tournament's page: it stays live, and takes its player to their table.
import { Connection } from "../connection.js";
import { runCountdowns } from "./countdown.js";
import { isFirstTime } from "./once.js";

const own = document.getElementById("own");

function goToTable() {
  const table = own.dataset.ownTable;
  if (!table || !isFirstTime(`to ${table}`)) return;
  // A whole room leaves at once, so the page spares the server its last fetch.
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
