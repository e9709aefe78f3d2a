// A guest who types a name that is taken is most likely its owner in a new browser, so show them the list to pick from.
const NAME_IS_TAKEN = 409;

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id === "join" && detail.xhr.status === NAME_IS_TAKEN) {
    document.getElementById("reclaim")?.setAttribute("open", "");
  }
});
