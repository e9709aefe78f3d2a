// The waiting page is shown at the address that failed to load, and loads it again once the site answers.
import "../page.js";
import { watchForSite } from "./returning.js";

function goBack() {
  if (location.pathname === document.body.dataset.probe) location.replace("/");
  else location.reload();
}

document.getElementById("try-again").addEventListener("click", goBack);
watchForSite((isInReach) => isInReach && goBack(), { atOnce: false });
