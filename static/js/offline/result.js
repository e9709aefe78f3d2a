// A finished match's result, and the two things to do with its record.
import { csrfToken } from "../cookies.js";
import { isIosApp } from "../ios.js";
import { toast } from "../toast.js";
import { fill, joined, part, texts } from "./markup.js";
import { placesOf, recordOf } from "./match.js";
import { siteAnswers } from "./returning.js";
import { company, isSharedPhone, ownSeat } from "./table.js";

export function result(match) {
  const [players, places] = [company(match), placesOf(match) ?? []];
  const seats = [...players.keys()].sort((a, b) => places[a] - places[b]);
  const rows = seats.map((seat) =>
    part("place", { ...players[seat], place: texts().places[places[seat] - 1], first: places[seat] === 1 }),
  );
  const [roomy, crowded] = [players.length < 3, players.length > 3];
  return part("result", { outcome: headline(match, players), places: joined(rows), roomy, crowded });
}

function headline(match, players) {
  const { winner, history } = match.game;
  if (winner === null) return part("nobody won");
  if (isSharedPhone(match)) return part("someone won", players[winner]);
  if (winner === ownSeat(match)) return part("you won");
  return fill(texts().youLost[history.length % texts().youLost.length]);
}

function fileOf(match) {
  const moment = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  return new File([recordOf(match)], `khouki-${moment}.json`, { type: "application/json" });
}

export function saveRecord(match) {
  const file = fileOf(match);
  // An iOS home screen app would open a download over itself, with no way back.
  if (isIosApp) return navigator.share({ files: [file] }).catch(() => {});
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
}

/** Sends the record through the site's form for opening one, as if the player had chosen its file. */
export async function watch(match) {
  const form = document.getElementById("open-record");
  const button = document.getElementById("watch");
  button.disabled = true;
  const isInReach = await siteAnswers(form.action); // This also sets the CSRF cookie.
  button.disabled = false;
  if (!button.isConnected) return; // The player has gone on to another game meanwhile.
  if (!isInReach) return toast("watchLater");
  const chosen = new DataTransfer();
  chosen.items.add(fileOf(match));
  form.elements.record.files = chosen.files;
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  form.submit();
}
