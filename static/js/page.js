// Form handling, the Back button and the time zone cookie, for every page including the moderators' panel.
import { csrfToken, setCookie } from "./cookies.js";
import "./drafts.js";

setCookie("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

// Replace the history entry, so that Back and reload after a POST send a GET instead of resubmitting the form.
history.replaceState(history.state, "", document.querySelector("main[data-address]")?.dataset.address);

// Some browsers restore even a no-store page on Back. Hide and reload it: it may be stale, or a signed-out user's.
addEventListener("pagehide", ({ persisted }) => (document.documentElement.hidden = persisted));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Record when the user starts to leave the page, so that an automatic reload does not cancel a submitted form.
const LONGEST_NAVIGATION = 15000; // Milliseconds until a navigation is assumed cancelled, as no event says so.
let leftAt = -Infinity;
const noteLeaving = ({ defaultPrevented }) => {
  if (!defaultPrevented) leftAt = performance.now();
};
addEventListener("beforeunload", noteLeaving);
addEventListener("submit", noteLeaving); // Safari on iOS has no beforeunload.

export function reloadUnlessLeaving() {
  if (performance.now() - leftAt > LONGEST_NAVIGATION) location.reload();
}

// form_id is an idempotency key: the server handles each value once. An htmx form gets a new one after a success.
let formId = Math.random();
addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.matches("form") && detail.successful) formId = Math.random();
});

addEventListener(
  "submit",
  ({ target: form }) => {
    if (!form.matches("[method=post], [hx-post]")) return;
    if (!form.elements.form_id) form.insertAdjacentHTML("beforeend", '<input type="hidden" name="form_id">');
    form.elements.form_id.value = formId;
    // The CSRF token changes at sign-in, perhaps in another tab, so copy the current one from the cookie.
    const token = form.elements.csrfmiddlewaretoken;
    if (token && csrfToken()) token.value = csrfToken();
  },
  true,
);

// Scroll an "Are you sure?" section into view when it opens, or it could open unnoticed below the screen's edge.
// A blank strip at its end comes to rest where the finger is, so that a second tap confirms nothing.
function showQuestion({ target: fold }) {
  if (!fold.matches("[data-asks]")) return;
  fold.style.paddingBottom = fold.style.scrollMarginBottom = "";
  if (!fold.open) return;
  if (fold.getBoundingClientRect().bottom > innerHeight) {
    const tapped = fold.querySelector("summary").getBoundingClientRect();
    fold.style.paddingBottom = `${tapped.height}px`;
    fold.style.scrollMarginBottom = `${Math.max(innerHeight - tapped.bottom, 0)}px`;
  }
  fold.scrollIntoView({ block: "nearest" });
}
addEventListener("toggle", showQuestion, true);
