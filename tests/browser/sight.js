// Asks the browser what a reader can see of some elements, and returns a line for each fault.
// `pieces` must be in view as the page stands. `listed` may need scrolling to, as in a long list.
async ({ pieces, listed }) => {
  const frame = () => new Promise(requestAnimationFrame);
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter(
      (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen"),
    );
  const describe = (element) =>
    `${element.localName}${element.id ? `#${element.id}` : ""}${[...element.classList].map((name) => `.${name}`).join("")}` +
    ` "${element.textContent.trim().replace(/\s+/g, " ").slice(0, 24)}"`;

  /** The boxes of an element's own letters, without the space that the font keeps round them. */
  function lettersOf(element) {
    const half = Number.parseFloat(getComputedStyle(element).fontSize) * 0.45;
    return [...element.childNodes]
      .filter((node) => node.nodeType === Node.TEXT_NODE)
      .flatMap((node) =>
        [...node.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          return [...range.getClientRects()];
        }),
      )
      .filter(({ width }) => width > 2)
      .map(({ x, y, width, height }) => new DOMRect(x, y + height / 2 - half, width, half * 2));
  }

  /** The corners, the middle of the sides and the centre, `inset` (a share of the box) from its edge. */
  const pointsIn = ({ x, y, width, height }, inset) =>
    [inset, 0.5, 1 - inset].flatMap((across) =>
      [inset, 0.5, 1 - inset].map((down) => [x + width * across, y + height * down]),
    );

  function paints(layer, [x, y]) {
    const { backgroundColor, backgroundImage } = getComputedStyle(layer);
    if (!layer.checkVisibility({ opacityProperty: true })) return false;
    if (backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" || layer.matches("img, svg")) return true;
    return lettersOf(layer).some((box) => box.left < x && x < box.right && box.top < y && y < box.bottom);
  }

  function faultOf(element) {
    const box = element.getBoundingClientRect();
    const letters = lettersOf(element);
    const isText = element.matches("bdi, .seat header > span");
    if (element.matches("bdi") && !letters.length) return "is cut to nothing";
    if (element.matches(".pig") && element.offsetWidth < 16) return "is too small to make out";
    if (element.matches(".card") && letters.some(({ left, right }) => left < box.left + 2 || right > box.right - 2)) {
      return "is narrower than its name";
    }
    for (const point of isText ? letters.flatMap((word) => pointsIn(word, 0.06)) : pointsIn(box, 0.17)) {
      const layers = document.elementsFromPoint(...point);
      if (!layers.length) return "is out of view";
      if (!layers.includes(element)) return "is cut";
      const cover = layers
        .slice(0, layers.indexOf(element))
        .filter((layer) => !element.contains(layer) && !layer.matches(".pile > .card ~ b")) // A pile's own count.
        .find((layer) => paints(layer, point));
      if (cover) return `is under ${describe(cover)}`;
    }
  }

  /** Ends each animation, but holds one that repeats at the middle, where it reaches furthest. */
  function holdAnimations() {
    for (const animation of document.getAnimations()) {
      const { delay, duration, iterations } = animation.effect.getTiming();
      if (iterations === 1) {
        animation.finish();
      } else {
        animation.pause();
        animation.currentTime = delay + duration / 2;
      }
    }
  }

  await document.fonts.ready;
  holdAnimations();
  // The page learns of a new size in one frame, and fits itself to it during the next.
  for (let frames = 0; frames < 3; frames++) await frame();
  holdAnimations();

  // A hit test skips whatever lets taps through, and the eye does not.
  const solid = new CSSStyleSheet();
  solid.replaceSync("*, ::before, ::after { pointer-events: auto !important }");
  document.adoptedStyleSheets = [solid];
  const faults = shown(pieces).length ? [] : [`nothing matches ${pieces}`];
  const look = (element) => {
    const fault = faultOf(element);
    if (fault) faults.push(`${describe(element)} in ${describe(element.parentElement).split(" ")[0]} ${fault}`);
  };
  shown(pieces).forEach(look);
  for (const element of listed ? shown(listed) : []) {
    element.scrollIntoView({ block: "start", behavior: "instant" });
    look(element);
    for (let box = element; box; box = box.parentElement) box.scrollTo(0, 0);
  }
  document.adoptedStyleSheets = [];
  return faults;
};
