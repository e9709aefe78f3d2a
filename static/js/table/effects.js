// Animations drawn over the table. They are only decoration: the DOM already shows the new position.

const layer = document.body.appendChild(Object.assign(document.createElement("div"), { className: "effects" }));
layer.setAttribute("aria-hidden", "true");

export const skipsMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden;
export const boxOf = (element) => element.getBoundingClientRect();
export const centreOf = (box) => [box.left + box.width / 2, box.top + box.height / 2];
export const at = ([x, y], more = "") => `translate(${x}px, ${y}px) translate(-50%, -50%) ${more}`;

export function show(className, size, frames, timing) {
  const element = Object.assign(document.createElement("i"), { className });
  if (size) Object.assign(element.style, { width: `${size[0]}px`, height: `${size[1]}px` });
  element.style.opacity = 0;
  const visible = frames.map((frame) => ({ opacity: 1, ...frame }));
  layer.appendChild(element).animate(visible, timing).onfinish = () => element.remove();
  return element;
}

export function fly(card, from, to, { duration, delay = 0, linger = false }) {
  const [start, end] = [centreOf(from), centreOf(to)];
  const halfway = linger ? end : [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2 - 16];
  const frames = [
    { transform: at(start, "scale(0.7)"), easing: "ease-out" },
    { transform: at(halfway, "scale(1.15) rotate(-5deg)"), offset: 0.55, easing: "ease-in" },
    { transform: at(end, linger ? "scale(1.3)" : "scale(0.55) rotate(4deg)"), opacity: 0.7 },
  ];
  show(`card ${card}`, null, frames, { duration, delay });
}

/** Animates a copy of a drawn card into the hand, so that the real card can be tapped during the animation. */
export function deal(card, from, delay) {
  const [to, duration] = [boxOf(card), 320];
  const frames = [
    { transform: at(centreOf(from), "scale(0.4)"), opacity: 0 },
    { transform: at(centreOf(to), "scale(1)") },
  ];
  show(`card ${card.dataset.card}`, [to.width, to.height], frames, { duration, delay, easing: "ease-out" });
  card.animate({ opacity: [0, 0] }, delay + duration);
}

/** Shows a pig's previous appearance until the animated card lands on it. */
export function holdBack(pig, looksBefore, duration) {
  const box = boxOf(pig);
  const still = { transform: at(centreOf(box)) };
  const copy = show(looksBefore.replace("marked", ""), [box.width, box.height], [still, still], { duration });
  copy.style.setProperty("--pose", getComputedStyle(pig).getPropertyValue("--pose"));
  pig.animate({ opacity: [0, 0] }, duration);
  pig.animate({ transform: ["scale(1.3, 0.75)", "scale(0.9, 1.15)", "none"] }, { duration: 380, delay: duration });
}

export function burst(kind, box, delay) {
  const [x, y] = centreOf(box);
  const rise = kind === "bubbles" ? box.height / 2 : 0;
  const frames = [
    { transform: at([x, y], "scale(0.3)"), easing: "ease-out" },
    { transform: at([x, y - rise / 2], "scale(1)"), offset: 0.35 },
    { transform: at([x, y - rise], "scale(1.2)"), opacity: 0 },
  ];
  show(`fx ${kind}`, [box.width * 1.7, box.width * 1.7], frames, { duration: 650, delay });
}

export function strike(box, field, delay) {
  const [x, y] = centreOf(box);
  const size = box.width * 1.9;
  const hit = { transform: at([x, y - size / 3]) };
  const frames = [
    { transform: at([x + 20, y - size * 1.3]) },
    { ...hit, offset: 0.2 },
    { ...hit, offset: 0.7 },
    { ...hit, opacity: 0 },
  ];
  show("fx bolt", [size, size], frames, { duration: 600, delay: Math.max(delay - 120, 0) });
  cover("flash", field, [0.6, 0], { duration: 320, delay });
  burst("dust", box, delay + 100);
}

export function rain(field, delay) {
  cover("downpour", field, [0, 1, 1, 1, 0], { duration: 1300, delay: Math.max(delay - 200, 0) });
  const [x] = centreOf(field);
  const frames = [-70, 55, 60, -70].map((y, step) => ({
    transform: at([x, field.top + y]),
    opacity: step % 3 ? 1 : 0,
  }));
  show("fx cloud", [150, 150], frames, { duration: 1400, delay: Math.max(delay - 300, 0) });
}

export function confetti(delay) {
  const colours = ["#f7a8b8", "#f6c945", "#c8432f", "#8fd0ee", "#7a4a26", "#fff"];
  for (let piece = 0; piece < 42; piece++) {
    const x = Math.random() * innerWidth;
    const frames = [
      { transform: at([x, -20], "rotate(0deg)") },
      { transform: at([x + Math.random() * 160 - 80, innerHeight + 20], `rotate(${Math.random() * 900}deg)`) },
    ];
    const timing = { duration: 1700 + Math.random() * 1400, delay: delay + Math.random() * 700, easing: "ease-in" };
    show("fx confetti", [9, 14], frames, timing).style.background = colours[piece % colours.length];
  }
}

/** A speech bubble over a seat's name. It carries information, so it shows with reduced motion too. */
export function speak(content, box) {
  const point = [Math.min(Math.max(centreOf(box)[0], 90), innerWidth - 90), box.top + 18];
  const still = { transform: at(point) };
  show("bubble", null, [still, { ...still, offset: 0.92 }, { ...still, opacity: 0 }], { duration: 3200 }).append(
    content,
  );
}

/** Shows an emoji reaction over its sender's avatar. It extends upwards so that it hides no pigs. */
export function react(content, face) {
  const size = face.width * 1.5;
  const still = { transform: at([centreOf(face)[0], face.bottom - size / 2]) };
  const frames = [still, { ...still, offset: 0.92 }, { ...still, opacity: 0 }];
  show("reacting", [size, size], frames, { duration: 3200 }).append(content);
}

export function shake(element) {
  if (!skipsMotion())
    element.animate({ transform: ["none", "rotate(-5deg)", "rotate(5deg)", "rotate(-3deg)", "none"] }, 280);
}

/** End all running effects, so that they do not play over the next position. */
export function finishEffects() {
  for (const animation of running()) animation.finish();
  layer.replaceChildren();
}

export function setEffectsSpeed(rate) {
  for (const animation of running()) animation.playbackRate = rate;
}

// Only the animations started by scripts: CSS ones have an animationName or a transitionProperty.
const running = () => document.getAnimations().filter((one) => !one.animationName && !one.transitionProperty);

function cover(kind, box, opacities, timing) {
  const frames = opacities.map((opacity) => ({ opacity, transform: at(centreOf(box)) }));
  show(`fx ${kind}`, [box.width, box.height], frames, timing);
}
