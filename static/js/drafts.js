// Puts back what was typed into a form and not sent, when Back or a reload returns to its page.
// Browsers do not do so for a page that page.js reloads, nor for a field with autocomplete="off".
const TEXT = "textarea, input[type=text]";
const CONTROLS = `${TEXT}, select, [type=radio], [type=checkbox]`;

// A draft belongs to one history entry and one user, so a new visit and the next user get an empty form.
const entry = history.state?.entry ?? Math.random();
history.replaceState({ entry }, "");
const key = `draft:${document.body.dataset.user}:${entry}`;

const sent = new WeakSet();
addEventListener("submit", ({ target }) => sent.add(target), true);
addEventListener("input", ({ target }) => sent.delete(target.form));

/** Each control of each form that takes text, with a name that it will have again on a new load. */
function* controls() {
  for (const form of document.querySelectorAll("form[method=post], form[hx-post]")) {
    const text = form.querySelector(TEXT);
    if (!text?.id || form.querySelector("[type=password], [autocomplete=one-time-code]")) continue;
    for (const [index, control] of [...form.querySelectorAll(CONTROLS)].entries()) {
      yield [`${text.id}:${index}:${control.name}`, control];
    }
  }
}

const property = (control) => (control.matches("[type=radio], [type=checkbox]") ? "checked" : "value");

function isWorthKeeping(control) {
  if (sent.has(control.form)) return false;
  // These forms show values from a POST, but Back asks for the empty form.
  if (control.form.matches("[data-unsaved]") || control.form.querySelector(".field-error, .note.error")) return true;
  if (control.options) return !control.selectedOptions[0]?.defaultSelected;
  return property(control) === "checked"
    ? control.checked !== control.defaultChecked
    : control.value !== control.defaultValue;
}

function save() {
  const kept = [...controls()].filter(([, control]) => isWorthKeeping(control));
  const draft = Object.fromEntries(kept.map(([name, control]) => [name, control[property(control)]]));
  if (kept.length) sessionStorage[key] = JSON.stringify(draft);
  else delete sessionStorage[key];
}

function restore() {
  const draft = JSON.parse(sessionStorage[key] ?? "{}");
  for (const [name, control] of controls()) {
    if (!(name in draft) || control[property(control)] === draft[name]) continue;
    control[property(control)] = draft[name];
    control.closest("details")?.setAttribute("open", ""); // Nothing must be sent from a closed fold unseen.
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

try {
  restore();
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save); // A phone may discard a hidden tab with no pagehide.
} catch {
  // Some browsers block access to storage.
}
