// Keeps a tournament's projector page up to date, and stops the display from sleeping.
import { Connection } from "../connection.js";
import { runCountdowns } from "./countdown.js";

const address = document.getElementById("join-address").content.textContent;
function showAddress() {
  for (const place of document.querySelectorAll("[data-join-address]")) place.textContent = address;
}
showAddress();
document.addEventListener("fragment:after", showAddress);

/** Makes the names in each list smaller, as far as it takes for the whole list to be seen. */
function fitNames() {
  for (const list of document.querySelectorAll(".crowd, .small-tables, .ranking")) {
    for (let percent = 100; percent >= 50; percent -= 5) {
      list.style.setProperty("--names", percent / 100);
      if (list.scrollHeight <= list.clientHeight) break;
    }
  }
}
fitNames();
document.addEventListener("fragment:after", fitNames);
document.fonts.addEventListener("loadingdone", fitNames);
addEventListener("resize", fitNames);

runCountdowns(new Connection(document.getElementById("live")));

// The wake lock needs HTTPS, and browsers release it whenever the page is hidden.
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
stayAwake();
document.addEventListener("visibilitychange", stayAwake);

const fullScreen = document.getElementById("full-screen");
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  fullScreen.blur();
});
