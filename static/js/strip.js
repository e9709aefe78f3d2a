// The strip of notices, in which the search for a quick match goes on.
import { csrfToken } from "./cookies.js";

const holder = document.querySelector("[data-suspend]");
const isSearching = () => Boolean(document.getElementById("search"));
const fetchAgain = () => htmx.trigger(holder.firstElementChild, "stale");
const refresh = () => document.body.dataset.user && fetchAgain();

const NOTICE_SPREAD = 8000; // Every open page hears of a new notice: they must not all ask at once.
let noticeIsDue = false;

export function followNotice(stamp) {
  if (!stamp || noticeIsDue || stamp === document.getElementById("strip").dataset.notice) return;
  noticeIsDue = true;
  setTimeout(() => {
    noticeIsDue = false;
    fetchAgain();
  }, Math.random() * NOTICE_SPREAD);
}

// Pages without a socket learn of a search from the tab that began it, or when they are looked at.
const otherTabs = window.BroadcastChannel && new BroadcastChannel("search");
otherTabs?.addEventListener("message", refresh);
if (isSearching()) otherTabs?.postMessage("begun");
document.addEventListener("visibilitychange", () => document.hidden || refresh());

// Nobody is paired from a closed tab.
addEventListener("pagehide", () => {
  const form = new URLSearchParams({ csrfmiddlewaretoken: csrfToken() });
  if (isSearching()) navigator.sendBeacon?.(holder.dataset.suspend, form);
});
