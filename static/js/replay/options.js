// Shows on the table the option that is pointed at, focused or tapped: its cards, and the pigs that it changes.
import { all, one, pigAt, table } from "../table/dom.js";

const options = document.getElementById("options");
const caption = Object.assign(document.createElement("p"), { className: "log reason" });

function show(option) {
  caption.remove();
  for (const shown of document.querySelectorAll(".pointed")) shown.classList.remove("pointed");
  table().classList.toggle("pointing", Boolean(option));
  if (!option) return;
  // A phone's options are only pictures, so their words go on the table.
  const words = option.querySelector(".words");
  caption.textContent = words.textContent;
  if (words.offsetWidth <= 1) one(".centre").prepend(caption);
  const hand = all(".hand .card");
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
