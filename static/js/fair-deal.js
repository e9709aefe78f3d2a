// Recomputes the seed's hash and the shuffles in the browser, so that players need not trust the server.

const text = (id) => document.getElementById(id)?.textContent;
const hex = (buffer) => [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const order = document.getElementById("audit").dataset.order.split(" ");

async function shuffled(key, cards, number) {
  const inOrder = [...cards].sort((one, other) => order.indexOf(one) - order.indexOf(other));
  const sign = (index) => crypto.subtle.sign("HMAC", key, new TextEncoder().encode(`${number}:${index}`));
  const keyed = await Promise.all(inOrder.map(async (card, index) => `${hex(await sign(index))} ${card}`));
  return keyed.sort().map((line) => line.split(" ")[1]);
}

async function verifyDeal() {
  const seed = Uint8Array.from(text("seed").match(/../g), (pair) => parseInt(pair, 16));
  const key = await crypto.subtle.importKey("raw", seed, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  for (const [number, { dataset }] of document.querySelectorAll("[data-pile]").entries()) {
    if ((await shuffled(key, dataset.pile.split(" "), number)).join(" ") !== dataset.pile) return false;
  }
  return hex(await crypto.subtle.digest("SHA-256", seed)) === text("seed-hash");
}

// Plain HTTP has no crypto.subtle, so there the page shows no verdict.
if (crypto.subtle && text("seed")) {
  verifyDeal().then((isValid) => (document.getElementById(isValid ? "agrees" : "disagrees").hidden = false));
}
