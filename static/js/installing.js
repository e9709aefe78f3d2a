// From someone's second visit on, the home page offers once to add the site to their home screen.
import { isIosSafari } from "./ios.js";
import { remember, remembered, withStorage } from "./storage.js";

const offer = document.getElementById("install");

// A visit lasts as long as its tab.
withStorage(() => {
  sessionStorage.visit ??= remembered("visited") ? "later" : "first";
  remember("visited", true);
});

function show(way) {
  const isDue = withStorage(() => sessionStorage.visit) === "later" && !remembered("offered-install");
  if (!offer || !isDue || !remember("offered-install", true)) return;
  for (const part of offer.querySelectorAll(`[data-way=${way}]`)) part.hidden = false;
  offer.hidden = false;
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault(); // Or the browser makes its own offer, at any visit and on any page.
  if (offer) offer.querySelector("button[data-way]").onclick = () => event.prompt();
  show("prompt");
});

// Safari on iOS has no prompt that a page can show, only an item in its Share menu.
if (isIosSafari) show("share");

offer?.addEventListener("click", ({ target }) => (offer.hidden = Boolean(target.closest("button"))));
