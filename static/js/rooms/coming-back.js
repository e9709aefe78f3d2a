// A guest who comes back in another browser asks for their place, and someone in the room answers.
import { ring } from "../table/sound.js";
import { toast } from "../toast.js";

// Someone who types a name that is taken is most likely its owner, so show them the list to pick from.
const NAME_IS_TAKEN = 409;
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id === "join" && detail.xhr.status === NAME_IS_TAKEN) {
    document.getElementById("reclaim")?.setAttribute("open", "");
  }
});

const requests = () => [...document.querySelectorAll("#place-requests > section")];
const heard = new Set(requests().map(({ id }) => id));
document.addEventListener("fragment:after", () => {
  for (const request of requests().filter(({ id }) => !heard.has(id))) {
    heard.add(request.id);
    ring();
    if (request.getBoundingClientRect().top < 0) toast(request.dataset.summary);
  }
});
