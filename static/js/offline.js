// The offline page is shown at the URL that failed to load. It reloads that URL once the server responds.
import { backoff, noteRetryAfter } from "./backoff.js";
import "./page.js";

const ownAddress = document.querySelector("[data-offline]").dataset.offline;
let failures = 0;
let timer;

async function siteAnswers() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 8000);
  const answer = await fetch(ownAddress, { method: "HEAD", signal: patience.signal }).catch(() => null);
  noteRetryAfter(answer?.headers.get("Retry-After"));
  return answer?.ok;
}

function goBack() {
  if (location.pathname === ownAddress) location.replace("/");
  else location.reload();
}

async function check() {
  if (!document.hidden && (await siteAnswers())) goBack();
  else checkLater();
}

function checkLater() {
  clearTimeout(timer);
  timer = setTimeout(check, backoff(failures++, 1500, 6000));
}

document.getElementById("match-is-kept").hidden = !location.pathname.startsWith("/m/");
document.getElementById("try-again").addEventListener("click", goBack);
addEventListener("online", check);
document.addEventListener("visibilitychange", check);
checkLater();
