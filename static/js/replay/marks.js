// Keeps the replay's links, counter, move list and URL in step with the move shown.

const byId = (id) => document.getElementById(id);
const digits = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false });
const list = document.querySelector(".told");

export function markMove(move, last, viewpoint) {
  const query = (number) => `?move=${number}&${viewpoint}`;
  const steps = { first: 0, previous: Math.max(move - 1, 0), next: Math.min(move + 1, last), last };
  for (const [id, to] of Object.entries(steps)) {
    byId(id).href = query(to);
    byId(id).setAttribute("aria-disabled", to === move);
  }
  byId("scrubber").value = move;
  byId("counter").textContent = digits.format(move);
  for (const link of document.querySelectorAll("[data-same-move]")) link.search = query(move);
  markInList(move);
  markPlayOn(move, new URLSearchParams(viewpoint).get("seat"));

  if (!byId("link")) return; // A replay of an uploaded file has no URL to share.
  const link = new URL(query(move), byId("link").textContent);
  byId("link").textContent = link;
  for (const field of document.getElementsByName("next")) field.value = link.pathname + link.search;
}

/** Writes the current move and viewpoint to the URL in the address bar. */
export function markAddress() {
  if (!byId("link")) return;
  const { search } = new URL(byId("link").textContent);
  try {
    history.replaceState(null, "", search);
  } catch {
    setTimeout(markAddress, 5000); // Safari throws if replaceState is called too often, so retry later.
  }
}

function markPlayOn(move, seat) {
  const form = byId("play-on");
  if (!form) return;
  [form.elements.move.value, form.elements.seat.value] = [move, seat];
  form.querySelector("button").disabled = move > Number(form.dataset.until);
}

function markInList(move) {
  list?.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = list?.children[Math.max(move - 1, 0)];
  if (!line) return;
  if (move) line.firstElementChild.setAttribute("aria-current", "step");
  // Scroll only the move list. scrollIntoView would also scroll the page away from the table.
  const top = line.offsetTop - list.scrollTop;
  if (top < 0 || top + line.offsetHeight > list.clientHeight) list.scrollTop = line.offsetTop - list.clientHeight / 2;
}
