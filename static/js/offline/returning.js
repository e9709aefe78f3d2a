// Finds out when the site is in reach again.
import { backoff, noteRetryAfter } from "../backoff.js";

export async function siteAnswers(address = document.body.dataset.probe) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 8000);
  const options = { method: "HEAD", signal: patience.signal };
  const answer = await fetch(address, options).catch(() => null);
  noteRetryAfter(answer?.headers.get("Retry-After"));
  return answer?.ok;
}

/** Calls `report(isInReach)` after each try, until the site answers. It starts again if the network goes. */
export function watchForSite(report, { atOnce }) {
  let [failures, timer, isInReach] = [0, null, false];

  function tryLater() {
    clearTimeout(timer);
    timer = setTimeout(tryNow, backoff(failures++, 1500, 6000));
  }

  async function tryNow() {
    if (document.hidden || isInReach) return;
    isInReach = Boolean(await siteAnswers());
    report(isInReach);
    if (!isInReach) tryLater();
  }

  addEventListener("offline", () => {
    isInReach = false;
    tryNow();
  });
  addEventListener("online", tryNow);
  document.addEventListener("visibilitychange", tryNow);
  if (atOnce) tryNow();
  else tryLater();
}
