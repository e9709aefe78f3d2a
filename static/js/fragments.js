// The server sends HTML fragments, by socket, poll or htmx. Each is morphed into the element with
// its id, so focus, selections and half-typed text survive.
import { backoff, busyFor, noteRetryAfter } from "./backoff.js";
import { withStorage } from "./storage.js";
import { toast } from "./toast.js";

const PRESERVE_USER_INPUT = {
  // Stops Idiomorph (DOM morphing) overwriting the focused element. Fields only: a button's label must still update.
  get ignoreActiveValue() {
    return Boolean(document.activeElement?.matches("input, textarea, select"));
  },
  callbacks: {
    // A [data-placeholder] element loads its own content, so do not reset it when its parent is updated.
    beforeNodeMorphed: (shown, fresh) => !(fresh.matches?.("[data-placeholder]") && shown.id === fresh.id),
    beforeAttributeUpdated: (name, node) =>
      !(
        name === "open" ||
        (name === "value" && node.matches("input[type=text], textarea")) ||
        (name === "checked" && node.closest("[data-keeps-choices]"))
      ),
  },
};

export function parse(html) {
  if (typeof html !== "string") return html;
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Morphs each element into the page, firing `fragment:before` and `fragment:after` (`fragment:refused` on error). */
export function apply(html) {
  for (const fresh of [...parse(html).children]) {
    if (fresh.id === "refusal") {
      toast(fresh.textContent);
      document.dispatchEvent(new CustomEvent("fragment:refused"));
      continue;
    }
    const shown = document.getElementById(fresh.id);
    // Ignore a late response that is older than what is shown.
    if (!shown || Number(fresh.dataset.version) < Number(shown.dataset.version)) continue;
    shown.dispatchEvent(new CustomEvent("fragment:before", { bubbles: true, detail: fresh }));
    Idiomorph.morph(shown, fresh, PRESERVE_USER_INPUT);
    window.htmx?.process(shown); // The offline game has no htmx.
    shown.dispatchEvent(new CustomEvent("fragment:after", { bubbles: true }));
  }
  refreshFollowers();
}

/** Whether a room has moved on to another game, or the viewer has come into it or left it. */
export function isAnotherScene(fragment) {
  const [fresh, shown] = [fragment, document].map((root) => root.querySelector("[data-scene]")?.dataset.scene);
  return fresh !== undefined && fresh !== shown;
}

/** Whether the page must reload: for another scene, a sign-in or sign-out, or a new release of the site. */
export function isPageOutdated(fragment) {
  if (isAnotherScene(fragment)) return true;
  const marker = fragment.querySelector("#stamps")?.dataset.stampAccount;
  if (marker === undefined) return false;
  const [user, release] = marker.split(/[@.]/);
  const page = document.body.dataset;
  return user !== page.user || (release !== page.release && !hasReloadedFor(release));
}

// During a deploy, servers may run different releases, so a reload may return the old page again.
// This is the release that last made this tab reload. Reloading only once per release avoids an endless loop.
const reloadedFor = withStorage(() => sessionStorage.getItem("reloaded-for"));

function hasReloadedFor(release) {
  withStorage(() => sessionStorage.setItem("reloaded-for", release));
  return release === reloadedFor;
}

// A "follower", such as <i data-follows="stamp-chat" hx-get="…" hx-trigger="stale">, repeats its request when
// the page's version marker data-stamp-chat changes. A hidden follower waits until it is shown.
const fetchedAt = new WeakMap();
const followers = () => [...document.querySelectorAll("[data-follows]")].filter((one) => !one.closest("[hidden]"));
const stampsOf = (follower) =>
  follower.dataset.follows
    .split(" ")
    .map((name) => document.querySelector(`[data-${name}]`)?.getAttribute(`data-${name}`))
    .join();

let retry;
function retryLater(delay) {
  clearTimeout(retry);
  retry = setTimeout(refreshFollowers, delay);
}

export function refreshFollowers() {
  if (busyFor()) return retryLater(busyFor());
  for (const follower of followers()) {
    if (fetchedAt.get(follower) === stampsOf(follower)) continue;
    fetchedAt.set(follower, stampsOf(follower));
    htmx.trigger(follower, "stale");
  }
}

for (const follower of followers()) fetchedAt.set(follower, stampsOf(follower));

// Background requests back off after a failure, and pause until the server's Retry-After time has passed.
let failures = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-quiet]") && busyFor()) event.preventDefault();
});
document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  noteRetryAfter(detail.xhr.status >= 429 && detail.xhr.getResponseHeader("Retry-After"));
  if (!target.matches("[data-follows]")) return;
  failures = detail.successful ? 0 : failures + 1;
  if (detail.successful) return;
  fetchedAt.delete(target);
  retryLater(backoff(failures, 1500, 15000));
});
