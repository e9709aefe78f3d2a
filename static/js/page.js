// What every page does, the panel's too: forms, Back, and the reader's time zone.
import { csrfToken } from "./cookies.js";

document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// After a POST this makes Back and reload open the address, instead of sending the form again.
history.replaceState(null, "", document.querySelector("main[data-address]")?.dataset.address);

// Some browsers keep even a no-store page for Back. It may be out of date, or a signed-out user's.
addEventListener("pagehide", ({ persisted }) => (document.documentElement.hidden = persisted));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A form may change who is signed in before its next page arrives, and a reload would cancel that page.
const LONGEST_NAVIGATION = 15000; // No event says that one was stopped.
let leftAt = -Infinity;
const noteLeaving = ({ defaultPrevented }) => {
  if (!defaultPrevented) leftAt = performance.now();
};
addEventListener("beforeunload", noteLeaving);
addEventListener("submit", noteLeaving); // Safari on iOS has no beforeunload.

export function reloadUnlessLeaving() {
  if (performance.now() - leftAt > LONGEST_NAVIGATION) location.reload();
}

// The server does a form's work once for each id. A form that stays on the page gets a new id with its answer.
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
    // The token changes at sign-in, perhaps in another tab.
    const token = form.elements.csrfmiddlewaretoken;
    if (token && csrfToken()) token.value = csrfToken();
  },
  true,
);

// A question that unfolds below the screen's edge would look like a tap that did nothing.
addEventListener(
  "toggle",
  ({ target }) => target.matches("[data-asks][open]") && target.scrollIntoView({ block: "nearest" }),
  true,
);
