// On a wide screen, the moves stay open beside the table.
import { busyFor } from "../backoff.js";
import { parse } from "../fragments.js";
import { all, onUpdate, table } from "./dom.js";

// Must match the query in css/company.css.
export const wide = matchMedia("(min-width: 64em) and (min-height: 34.01em)");
const list = document.getElementById("moves-beside");
let fetching = false;

function append(moves) {
  for (const move of moves) {
    if (move.value === list.children.length + 1) list.append(move.cloneNode(true));
  }
}

/** Adds new moves to the sidebar's list. A table update has only the last five, so any others missing are fetched. */
async function listMoves() {
  if (!wide.matches) return;
  append(all(".log li"));
  if (list.children.length >= Number(table().dataset.move) || fetching || busyFor()) return;
  fetching = true;
  try {
    const response = await fetch(list.dataset.url);
    if (response.ok) append([...parse(await response.text()).querySelectorAll("li"), ...all(".log li")]);
  } catch {
    // Ignore a failed fetch of the move list: the next table update tries again.
  }
  fetching = false;
}

listMoves();
wide.addEventListener("change", listMoves);
onUpdate(listMoves);
