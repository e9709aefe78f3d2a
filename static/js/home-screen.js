// For the app on an iPhone's or iPad's home screen, which has its own cookies and no browser bar.
import { toast } from "./toast.js";

for (const note of document.querySelectorAll("[data-home-screen]")) note.hidden = false;

// iOS would show a download in place of the app, with no way back. The share sheet can save it instead.
const unshared = new WeakMap();

async function fetchFile(url, options) {
  const answer = await fetch(url, options);
  if (!answer.ok) throw new Error(`Status ${answer.status}`);
  const [, name] = answer.headers.get("Content-Disposition").match(/filename="(.+)"/);
  const content = await answer.blob();
  return new File([content], name, { type: content.type });
}

async function share(control, url, options) {
  try {
    if (!unshared.has(control)) unshared.set(control, await fetchFile(url, options));
    await navigator.share({ files: [unshared.get(control)] });
  } catch ({ name }) {
    // The sheet opens only soon after a tap, so a file that came slowly waits for the next one.
    if (name === "NotAllowedError") return toast("ready");
    if (name !== "AbortError") toast("unreachable");
  }
  unshared.delete(control);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  share(link, link.href);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-download]")) return;
  event.preventDefault();
  share(form, form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
});
