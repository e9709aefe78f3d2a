// Short sounds, synthesised in the browser. A browser without Web Audio or vibration just stays quiet.
import { setCookie } from "../cookies.js";

// A sound is a list of notes: [start (s), duration (s), from Hz, to Hz, waveform or "noise", volume].
const SOUNDS = {
  card: [[0, 0.07, 2400, 900, "noise", 0.25]],
  exchange: [
    [0, 0.08, 2400, 900, "noise", 0.25],
    [0.11, 0.08, 2000, 800, "noise", 0.25],
  ],
  mud: [
    [0, 0.16, 260, 70, "sine", 0.5],
    [0.02, 0.2, 900, 200, "noise", 0.4],
    [0.2, 0.12, 150, 230, "sawtooth", 0.08],
  ],
  rain: [[0, 1.1, 5000, 2500, "noise", 0.22]],
  wash: [
    [0, 0.08, 500, 900, "sine", 0.25],
    [0.1, 0.08, 650, 1200, "sine", 0.25],
    [0.2, 0.08, 800, 1500, "sine", 0.25],
  ],
  barn: [
    [0, 0.07, 220, 110, "triangle", 0.5],
    [0.14, 0.07, 220, 110, "triangle", 0.5],
  ],
  door: [
    [0, 0.05, 340, 160, "square", 0.12],
    [0.1, 0.05, 340, 160, "square", 0.12],
    [0.2, 0.07, 300, 120, "square", 0.14],
  ],
  lightning: [
    [0, 0.12, 4000, 1500, "noise", 0.5],
    [0.08, 0.8, 400, 60, "noise", 0.9],
  ],
  rod: [
    [0, 0.45, 1568, 1560, "sine", 0.16],
    [0, 0.3, 2349, 2340, "sine", 0.08],
  ],
  turn: [
    [0, 0.14, 659, 659, "sine", 0.2],
    [0.12, 0.25, 880, 880, "sine", 0.2],
  ],
  call: [784, 988, 784, 988].map((pitch, step) => [step * 0.14, 0.16, pitch, pitch, "sine", 0.25]),
  chat: [[0, 0.09, 700, 1000, "sine", 0.14]],
  comfort: [
    [0, 0.3, 392, 392, "sine", 0.18],
    [0.25, 0.5, 523, 523, "sine", 0.18],
  ],
  win: [523, 659, 784, 1047].map((pitch, step) => [
    step * 0.13,
    step === 3 ? 0.6 : 0.16,
    pitch,
    pitch,
    "triangle",
    0.3,
  ]),
};

const button = document.getElementById("sound");
const isOn = () => (button?.getAttribute("aria-pressed") ?? document.body.dataset.sound) === "true";
let audio = null;
let noise = null;

// Starts the audio context, which browsers allow only after a tap. Chrome also counts a tap on the previous page.
function wake() {
  try {
    audio ??= new (window.AudioContext ?? window.webkitAudioContext)();
    audio.resume().catch(() => {});
  } catch {
    audio = null;
  }
}
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });
if (button && isOn()) wake();

button?.addEventListener("click", () => {
  const on = !isOn();
  button.setAttribute("aria-pressed", on);
  setCookie("sound", on);
  const { url } = button.dataset;
  if (url) htmx.ajax("POST", url, { source: button, swap: "none", values: { sound: on } }).catch(() => {});
  sound("turn");
});

export const addSounds = (sounds) => Object.assign(SOUNDS, sounds);

export function sound(name, delay = 0) {
  if (!isOn() || audio?.state !== "running") return;
  for (const note of SOUNDS[name] ?? []) playNote(audio.currentTime + delay / 1000, note);
}

/** Plays the notification sound on any page, after a short delay that lets the audio context start. */
export function ring() {
  wake();
  setTimeout(() => sound("call"), 200);
  vibrate();
}

/** Vibrates where possible. Hidden tabs and iOS cannot vibrate, and rely on the sound and the tab's title. */
export function vibrate() {
  if (isOn() && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(60);
}

function playNote(origin, [offset, length, from, to, wave, loudness]) {
  const [start, end] = [origin + offset, origin + offset + length];
  const source = wave === "noise" ? audio.createBufferSource() : audio.createOscillator();
  const tuned = wave === "noise" ? source.connect(audio.createBiquadFilter()) : source;
  Object.assign(source, wave === "noise" ? { buffer: whiteNoise(), loop: true } : { type: wave });
  tuned.frequency.setValueAtTime(from, start);
  tuned.frequency.exponentialRampToValueAtTime(to, end);
  const volume = tuned.connect(audio.createGain());
  volume.gain.setValueAtTime(0.001, start);
  volume.gain.exponentialRampToValueAtTime(loudness, start + length / 8);
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  volume.connect(audio.destination);
  source.start(start);
  source.stop(end);
}

function whiteNoise() {
  if (!noise) {
    noise = audio.createBuffer(1, audio.sampleRate / 2, audio.sampleRate);
    const samples = noise.getChannelData(0);
    samples.set(samples.map(() => Math.random() * 2 - 1));
  }
  return noise;
}
