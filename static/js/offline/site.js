// The offline game's ties to the site. The single file has none.
import { isIosApp } from "../ios.js";
import { keepGame } from "./keeping.js";
import { watchForSite } from "./returning.js";

const { offline: ownPath } = document.body.dataset;
const show = (id, isShown) => (document.getElementById(id).hidden = !isShown);

const isAtOwnPath = location.pathname === ownPath;
const asked = isAtOwnPath
  ? new URLSearchParams(location.search).get("next")
  : location.href.slice(location.origin.length);

/** The site's page that the player was on the way to. The worker shows this page at the address that failed. */
export const next = ownPath && asked?.startsWith("/") ? asked : null;
/** The fields of a form that the worker could not send. */
export const unsentForm = isAtOwnPath && location.hash.startsWith("#unsent") && new URLSearchParams(location.hash);

// Take the page's own address, so that a reload stays with the game.
if (ownPath) history.replaceState(history.state, "", next ? `${ownPath}?${new URLSearchParams({ next })}` : ownPath);

// The link to the single file is a download, which an iOS home screen app handles in its own way.
if (ownPath && isIosApp) import("../home-screen.js");

/** `isPlaying()` says whether a match is on the table. Nobody is taken away from that, or from choosing one. */
export function watchConnection(isPlaying) {
  if (!ownPath) return;
  let [hasBeenUsed, wasAway] = [false, Boolean(next || unsentForm)];
  for (const use of ["click", "keydown"]) addEventListener(use, () => (hasBeenUsed = true), { capture: true });
  const wayBack = location.origin + (next ?? "/");
  // A change of language would reset the link's href, so its address is kept here.
  document.getElementById("way-back").addEventListener("click", (event) => {
    event.preventDefault();
    location.assign(wayBack);
  });
  document.getElementById("stay-offline").addEventListener("click", () => show("back-online", false));
  show("match-is-kept", /^\/[mr]\//.test(next));

  function showConnection(isInReach) {
    if (isInReach && next && !hasBeenUsed && !isPlaying()) return location.replace(wayBack);
    wasAway ||= !isInReach;
    show("no-connection", !isInReach);
    show("with-a-connection", isInReach);
    show("back-online", isInReach && wasAway);
    if (isInReach) keepGame().then((isKept) => show("ready", isKept));
  }

  if (wasAway) showConnection(false);
  watchForSite(showConnection, { atOnce: !wasAway });
}
