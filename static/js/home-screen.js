// Loaded when the site runs as an iOS home screen app, which has its own cookies and no browser toolbar.
import { toast } from "./toast.js";

for (const note of document.querySelectorAll("[data-home-screen]")) note.hidden = false;

// iOS would open a download over the app with no way back, so downloads go through the share sheet instead.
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
    // iOS opens the share sheet only just after a tap. After a slow download, keep the file for the next tap.
    if (name === "NotAllowedError") return toast("ready");
    if (name !== "AbortError") toast("unanswered");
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
