// Reads the two forms that start a match.
import { openSheet } from "../sheets.js";
import { hasRoomFor, newMatch } from "./match.js";
import { company } from "./table.js";

const botForm = document.getElementById("bot-options");
const phoneForm = document.getElementById("one-phone");
const nameFields = () => [...phoneForm.elements.name];

const tidy = (typed) =>
  typed
    .replace(/\s+/g, " ")
    .replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu, "")
    .replace(/^[ \u200c\u200d]+|[ \u200c\u200d]+$/g, "");

/** Arabic keyboards have their own ی and ک, and a half-space may be typed as a space, or not at all. */
const nameKey = (name) =>
  name
    .toLowerCase()
    .replace(/[يى]/g, "ی")
    .replace(/ك/g, "ک")
    .replace(/[ \u200c]/g, "");

export function matchWithBots() {
  const { level, size, ruleset } = Object.fromEntries(new FormData(botForm));
  const match = newMatch(ruleset, [{ name: "" }, ...Array(size - 1).fill({ name: "", bot: level })]);
  return { ...match, players: company(match).map(({ name, bot }) => ({ name, bot })) };
}

/** Returns null, and says why on the form, if the names will not do. */
export function matchOnOnePhone() {
  const names = nameFields().map((field) => tidy(field.value));
  const players = names.filter(Boolean).map((name) => ({ name }));
  const ruleset = phoneForm.elements.ruleset.value;
  const { tooFew, taken, tooMany } = phoneForm.dataset;
  const keys = names.map(nameKey);
  const repeated = keys.findIndex((key, at) => key && keys.indexOf(key) < at);
  const fault =
    (players.length < 2 && tooFew) || (repeated >= 0 && taken) || (!hasRoomFor(ruleset, players.length) && tooMany);
  for (const [at, field] of nameFields().entries()) field.setAttribute("aria-invalid", at === repeated);
  const note = Object.assign(document.getElementById("bad-names"), { textContent: fault || "", hidden: !fault });
  note.scrollIntoView({ block: "nearest" });
  return fault ? null : newMatch(ruleset, players);
}

/** Sets a form as it was for this match. */
export function offerAgain({ players, game }) {
  const [level, ruleset] = [players.find(({ bot }) => bot)?.bot, game.rules.name];
  const names = players.map(({ name }) => name);
  if (level) offerBots({ level, size: players.length, ruleset });
  else offerNames(names, ruleset);
}

/** Sets a form from the fields of one that could not be sent to the site. */
export function offerUnsent(fields) {
  if (fields.getAll("name").length < 2) return offerBots(Object.fromEntries(fields));
  offerNames(fields.getAll("name"), fields.get("ruleset"));
  openSheet("phone-sheet");
}

function offerNames(names, ruleset) {
  phoneForm.elements.ruleset.value = ruleset;
  for (const [seat, field] of nameFields().entries()) field.value = (names[seat] ?? "").slice(0, field.maxLength);
}

/** A value that is none of the form's choices changes nothing. */
function offerBots(choices) {
  for (const name of ["level", "size", "ruleset"]) if (choices[name]) botForm.elements[name].value = choices[name];
  const [usualRuleset] = botForm.elements.ruleset;
  usualRuleset.dispatchEvent(new Event("change"));
  document.getElementById("other-games").open = !(usualRuleset.checked && botForm.elements.size[0].checked);
}
