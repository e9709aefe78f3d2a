// Shows on the table the option that is pointed at, focused or tapped: its cards, and the pigs that it changes.
import { all, pigAt, table } from "../table/dom.js";

const options = document.getElementById("options");

function show(option) {
  for (const shown of document.querySelectorAll(".pointed")) shown.classList.remove("pointed");
  table().classList.toggle("pointing", Boolean(option));
  if (!option) return;
  const isOwn = options.dataset.of === table().dataset.me;
  const hand = all(isOwn ? ".hand .card" : `[data-seat="${options.dataset.of}"] .card`);
  const take = (name) =>
    hand.splice(
      hand.findIndex((card) => card.classList.contains(name)),
      1,
    );
  const cards = option.dataset.cards.split(" ").flatMap(take);
  const pigs = option.dataset.pigs.split(" ").filter(Boolean).map(pigAt);
  for (const element of [option, ...cards, ...pigs]) element.classList.add("pointed");
}

const optionAt = (element) => element?.closest("[data-option]");
for (const event of ["pointerover", "focusin", "click"]) {
  options.addEventListener(event, ({ target }) => show(optionAt(target)));
}
// A finger leaves as soon as it lifts, so what it tapped stays shown.
options.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && show(null));
options.addEventListener("focusout", () => show(null));
options.addEventListener("fragment:after", () => options.querySelector("ol").scrollTo(0, 0));
