// Animations and sounds for the three extra cards of the "pretty" ruleset. Only that ruleset's tables load this file.
import { addEffects } from "./animation.js";
import { at, burst, centreOf, show } from "./effects.js";
import { addSounds } from "./sound.js";

const HAT_DROP = 320;
const chirp = (start, from, to) => [start, 0.07, from, to, "sine", 0.16];

addSounds({
  beauty: [1047, 1319, 1568, 2093].map((pitch, step) => [step * 0.06, 0.35, pitch, pitch, "sine", 0.12]),
  dash: [
    [0, 0.28, 600, 4500, "noise", 0.3],
    [0.03, 0.22, 330, 1100, "triangle", 0.18],
  ],
  bird: [chirp(0, 2100, 3200), chirp(0.11, 2100, 3200), chirp(0.3, 3300, 2400), chirp(0.39, 2500, 3600)],
});

addEffects({
  beauty(pig, delay) {
    const [x, y] = headOf(pig);
    const frames = [
      { transform: at([x, y - pig.height], "rotate(25deg)"), opacity: 0, easing: "ease-in" },
      { transform: at([x, y], "rotate(-4deg)") },
    ];
    showHat(pig, frames, { duration: HAT_DROP, delay: Math.max(delay - HAT_DROP, 0) });
    burst("sparkles", pig, delay);
  },

  dash(pig, delay) {
    const [x, y] = headOf(pig);
    // The pig's hat flies off towards the middle of the screen, so that it stays visible.
    const drift = pig.width * (x < innerWidth / 2 ? 1 : -1);
    const frames = [
      { transform: at([x, y], "rotate(0deg)"), easing: "ease-out" },
      { transform: at([x + drift * 0.8, y - pig.height * 0.6], "rotate(160deg)"), easing: "ease-in" },
      { transform: at([x + drift * 1.7, y + pig.height * 0.3], "rotate(380deg)"), opacity: 0 },
    ];
    burst("dust", pig, delay);
    showHat(pig, frames, { duration: 900, delay });
  },

  bird(field, delay) {
    const [size, [, y]] = [Math.min(field.width, field.height) * 0.35, centreOf(field)];
    const frames = [0.6, -0.1, 0.3, -0.4, 0, -0.9].map((dip, step, { length }) => ({
      transform: at([field.left + (field.width * step) / (length - 1), y + dip * size], `rotate(${dip * 20}deg)`),
      opacity: step % (length - 1) ? 1 : 0,
    }));
    show("fx bird", [size, size], frames, { duration: 1200, delay: Math.max(delay - 150, 0) });
  },
});

const headOf = (pig) => [centreOf(pig)[0], pig.top + pig.height * 0.24];
const showHat = (pig, frames, timing) => show("fx hat", [pig.width * 0.8, pig.width * 0.8], frames, timing);
