// Fills in the table's partials and sentences, as games/offline/markup.py exported them into the page.

const LANGUAGES = new Map(
  [...document.querySelectorAll("[id^=texts-]")].map(({ id, text }) => [id.replace("texts-", ""), JSON.parse(text)]),
);
const PLACEHOLDER = /⟦(\w+)⟧/g;

/** Finished markup. Any other value that fills a placeholder is text, and is escaped. */
class Html extends String {}

export const isLanguage = (code) => LANGUAGES.has(code);
export const texts = () => LANGUAGES.get(document.documentElement.lang);
export const joined = (pieces) => new Html(pieces.join(""));

export function fill(template, values = {}) {
  return new Html(template.replace(PLACEHOLDER, (_, name) => written(values[name] ?? "")));
}

export function part(name, values = {}) {
  const { optional, variants } = texts().parts[name];
  const isGiven = (key) => values[key] && `${values[key]}`;
  return fill(variants[optional.filter(isGiven).join(" ")], values);
}

/** A number is shown in the reader's digits. Pass a string for one that scripts read. */
function written(value) {
  if (value instanceof Html) return value;
  if (typeof value === "number") return `${value}`.replace(/\d/g, (digit) => texts().digits[digit]);
  return value.replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
}
