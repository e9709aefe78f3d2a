// What a room adds to the match's page.
import { toast } from "../toast.js";
import "./coming-back.js";

let drawn = null; // The picture, kept for a second tap if the browser found that drawing it took too long to share it.
document.addEventListener("fragment:after", ({ target }) => {
  if (target.id === "score") drawn = null;
});

document.addEventListener("click", async ({ target }) => {
  if (!target.closest("[data-action=share-picture]")) return;
  try {
    drawn ??= await (await import("./picture.js")).drawResult();
    await share(drawn);
  } catch ({ name }) {
    if (name !== "AbortError") toast(name === "NotAllowedError" ? "ready" : "unanswered");
  }
});

/** Opens the phone's share sheet, or saves the file where there is none. */
async function share(file) {
  if (navigator.canShare?.({ files: [file] })) return navigator.share({ files: [file] });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  toast(document.getElementById("share-picture").dataset.saved);
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
