// The Web Push toggle. It shows "on" only while both the browser and the server have the subscription.
import { csrfToken } from "./cookies.js";
import { apply } from "./fragments.js";
import { toast } from "./toast.js";

const box = document.querySelector("[data-push]");
const button = box.querySelector("button");
const PATIENCE = 20_000; // Timeout in milliseconds. Subscribing can hang if the push service is blocked.

function show(state) {
  box.dataset.state = state;
  for (const part of box.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
  button.hidden = !button.querySelector("[data-when]:not([hidden])");
}

function inTime(promise) {
  return Promise.race([promise, new Promise((_, reject) => setTimeout(reject, PATIENCE))]);
}

async function currentSubscription() {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

/** POSTs the fields and returns whether the request succeeded. A failure is shown in a toast. */
async function tellServer(url, fields) {
  try {
    const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
    const response = await inTime(fetch(url, { method: "POST", headers, body: new URLSearchParams(fields) }));
    if (response.ok) return true;
    const answer = await response.text();
    if (answer.startsWith('<p id="refusal">')) apply(answer);
    else toast("unanswered");
  } catch {
    toast("unanswered");
  }
  return false;
}

async function turnOn() {
  // This must be the first await, because Safari shows the permission prompt only directly after a tap.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return permission === "denied" ? "denied" : "off";
  const { pushManager } = await inTime(navigator.serviceWorker.ready);
  // Drop any existing subscription. It may belong to a previous user of this browser, or use an old server key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const options = { userVisibleOnly: true, applicationServerKey: box.dataset.key };
  const subscription = await inTime(pushManager.subscribe(options));
  const { endpoint, keys } = subscription.toJSON();
  if (await tellServer(box.dataset.on, { endpoint, ...keys })) return "on";
  // Reporting the subscription failed, but the server may have saved it anyway. Cancel it, so that "off" is true.
  await subscription.unsubscribe();
  return "off";
}

async function turnOff() {
  if (!(await tellServer(box.dataset.off))) return "on";
  await (await currentSubscription())?.unsubscribe().catch(() => {});
  return "off";
}

async function isKnownToServer({ endpoint }) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(endpoint)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === box.dataset.token;
}

/** Whether the subscription was made with a server key that has since changed, and so can receive no messages. */
function hasAnotherKey({ options }) {
  if (!options?.applicationServerKey) return false;
  const bytes = String.fromCharCode(...new Uint8Array(options.applicationServerKey));
  return bytes !== atob(box.dataset.key.replaceAll("-", "+").replaceAll("_", "/"));
}

async function firstState() {
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    // Only iOS has `standalone`. There, push works only once the site has been added to the home screen.
    return navigator.standalone === false ? "needs-home-screen" : "unsupported";
  }
  if (Notification.permission === "denied") return "denied";
  const subscription = await currentSubscription();
  return subscription && !hasAnotherKey(subscription) && (await isKnownToServer(subscription)) ? "on" : "off";
}

button.addEventListener("click", () => {
  const { state } = box.dataset;
  if (state === "busy") return;
  show("busy");
  (state === "on" ? turnOff() : turnOn()).then(show, () => show("unreachable"));
});

firstState().then(show, () => show("unsupported"));
