// The status bar at the top of every page, which shows notices and the search for a quick match.
import { csrfToken } from "./cookies.js";

const holder = document.querySelector("[data-suspend]");
const isSearching = () => Boolean(document.getElementById("search"));
const fetchAgain = () => htmx.trigger(holder.firstElementChild, "stale");
const refresh = () => holder && document.body.dataset.user && fetchAgain();

const NOTICE_JITTER = 8000; // Random delay, so that open pages do not all fetch a new notice at once.
let noticeIsDue = false;

export function followNotice(stamp) {
  if (!holder || !stamp || noticeIsDue || stamp === document.getElementById("strip").dataset.notice) return;
  noticeIsDue = true;
  setTimeout(() => {
    noticeIsDue = false;
    fetchAgain();
  }, Math.random() * NOTICE_JITTER);
}

// Tabs tell each other when a search for opponents starts, so that even a tab with no socket shows the search.
const otherTabs = window.BroadcastChannel && new BroadcastChannel("search");
otherTabs?.addEventListener("message", refresh);
if (isSearching()) otherTabs?.postMessage("begun");
// Skip the refresh on a page restored by the Back button: page.js has hidden it and is about to reload it.
document.addEventListener("visibilitychange", () => document.hidden || document.documentElement.hidden || refresh());

// Suspend the search for opponents when the tab closes, so that an absent player is not put in a match.
addEventListener("pagehide", () => {
  const form = new URLSearchParams({ csrfmiddlewaretoken: csrfToken() });
  if (isSearching()) navigator.sendBeacon?.(holder.dataset.suspend, form);
});
