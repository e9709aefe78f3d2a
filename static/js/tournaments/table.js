// Redirects from a finished tournament match to the standings, after showing the result for a few seconds.
import { onUpdate, table } from "../table/dom.js";
import { isFirstTime } from "./once.js";

const RESULT_STAYS = 5000;
const standings = document.querySelector("[data-leads-back]")?.href;
let isLeaving = false;

function goBackWhenOver() {
  if (isLeaving || table().dataset.state !== "finished") return;
  isLeaving = true;
  setTimeout(() => isFirstTime(`from ${location.pathname}`) && location.replace(standings), RESULT_STAYS);
}

if (standings) {
  goBackWhenOver();
  onUpdate(goBackWhenOver);
}
