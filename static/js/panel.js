// The panel works without this. It only saves taps.

// One action is open at a time, so that its button is never taken for another's.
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
