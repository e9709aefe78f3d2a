// The reader's preferences. The site keeps them in cookies, which may be newer than this page.
// A file has no cookies, so storage stands in for the two that can be changed here.
import { cookie, setCookie } from "../cookies.js";
import { remember, remembered } from "../storage.js";
import { isLanguage, texts } from "./markup.js";

const root = document.documentElement;
const soundButton = document.getElementById("sound");

export const chosenLanguage = () => cookie("django_language") ?? remembered("offline-language");

export function chooseLanguage(code) {
  setCookie("django_language", code);
  remember("offline-language", code);
  showLanguage(code);
}

/** Morphing keeps the elements that the table's scripts hold on to. */
export function showLanguage(code) {
  if (!isLanguage(code) || code === root.lang) return;
  root.lang = code;
  [root.dir, document.title] = [texts().direction, texts().title];
  const isState = (name) => ["hidden", "aria-pressed", "checked", "disabled", "open"].includes(name);
  const beforeAttributeUpdated = (name, element) => !(isState(name) || (name === "value" && element.type === "text"));
  const options = { morphStyle: "innerHTML", callbacks: { beforeAttributeUpdated } };
  Idiomorph.morph(document.getElementById("screens"), texts().screens, options);
  document.getElementById("bad-names").hidden = true;
}

root.classList.toggle("large", cookie("text_size") === "large");
const darkStyles = document.querySelector("link[media*=prefers-color-scheme]");
darkStyles.media = { light: "not all", dark: "all" }[cookie("theme")] ?? darkStyles.media;

soundButton.setAttribute("aria-pressed", (cookie("sound") ?? remembered("offline-sound")) !== "false");
addEventListener("click", ({ target }) => {
  if (soundButton.contains(target)) remember("offline-sound", soundButton.getAttribute("aria-pressed"));
});
