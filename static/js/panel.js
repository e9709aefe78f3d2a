// Shortcuts for the moderators' panel, which also works without JavaScript.
import "./page.js";
import "./taps.js";

// Keep one action's form open at a time, so that a moderator cannot submit the wrong one.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.open || !target.matches(".offer")) return;
    for (const offer of document.querySelectorAll(".offer[open]")) offer.open = offer === target;
  },
  true,
);

document.addEventListener("change", ({ target }) => {
  if (target.matches(".finder select")) target.form.submit();
});

document.querySelector(".sections [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
