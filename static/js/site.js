// The site-wide entry point. It sets up htmx, the service worker, dialogs, and the copy and share buttons.
import { csrfToken } from "./cookies.js";
import { apply, isPageOutdated, parse } from "./fragments.js";
import { isIosApp } from "./ios.js";
import { keepGameWhenIdle } from "./offline/keeping.js";
import { reloadUnlessLeaving } from "./page.js";
import { forget, OFFLINE_MATCH } from "./storage.js";
import { toast } from "./toast.js";
import "./installing.js";
import "./sheets.js";
import "./status-bar.js";
import "./taps.js";

addEventListener("load", keepGameWhenIdle);

// The offline match has its players' names in it.
if (document.querySelector(".account-deleted")) forget(OFFLINE_MATCH);

if (isIosApp) import("./home-screen.js");

htmx.defineExtension("live", {
  handleSwap(style, _target, fragment) {
    if (style !== "live") return false;
    if (isPageOutdated(fragment)) reloadUnlessLeaving();
    else apply(fragment);
    return [];
  },
});

document.addEventListener("DOMContentLoaded", () => document.body.removeAttribute("data-loading"));

// htmx ignores a response whose element has been removed. Check it anyway, and reload if it signed in a new guest.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr }, target }) => {
  xhr.addEventListener("load", () => {
    if (!target.isConnected && isPageOutdated(parse(xhr.responseText))) reloadUnlessLeaving();
  });
});

// The CSRF token changes at sign-in, perhaps in another tab, so read it from the cookie for each request.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken");
});

// Ignore a double submit, which would make the browser abandon the first response and repeat the request.
const sentAt = new Map();
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt.get(event.target) < 8000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

const ARE_YOU_SURE = 428; // The status of a refusal that asks a question.
document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful && target.dataset.done) toast(target.dataset.done);
  // Show an error for a failed request. Status 200 is checked because htmx leaves `successful` unset on a redirect.
  if (detail.successful || detail.xhr.status === 200 || target.matches("[data-follows], [data-quiet]")) return;
  const answer = detail.xhr.responseText;
  if (!answer.startsWith('<p id="refusal">')) toast("unanswered");
  else if (detail.xhr.status !== ARE_YOU_SURE) apply(answer);
  else if (confirm(parse(answer).textContent)) {
    const { path, parameters } = detail.requestConfig;
    htmx.ajax("POST", path, { swap: "none", values: { ...parameters, sure: "yes" } });
  }
});

document.addEventListener("click", ({ target }) => {
  for (const open of document.querySelectorAll(".dropdown[open]")) open.open = open.contains(target);
  const button = target.closest("[data-copy], [data-share]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy ?? button.dataset.share);
  if (button.dataset.share && navigator.share) {
    const url = (source.querySelector("[data-link]") ?? source).textContent;
    navigator.share({ text: button.dataset.text, url }).catch((error) => {
      if (error.name !== "AbortError") copy(source);
    });
  } else {
    copy(source);
  }
});

async function copy(source) {
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    toast("copied");
  } catch {
    // Plain HTTP and old web views have no clipboard API.
    toast(document.execCommand?.("copy") ? "copied" : "selected");
  }
}
