// Rejects an oversized file before upload, because the server would close the connection part-way through.

const form = document.getElementById("open-record");
const input = form.elements.record;

function checkSize() {
  const isTooLarge = input.files[0]?.size > Number(form.dataset.mostBytes);
  const error = form.querySelector(".field-error") ?? document.createElement("p");
  Object.assign(error, { id: `${input.id}_error`, className: "field-error", textContent: form.dataset.tooLarge });
  error.setAttribute("role", "alert");
  if (isTooLarge) input.after(error);
  else error.remove();
  input.setCustomValidity(isTooLarge ? form.dataset.tooLarge : "");
  input.setAttribute("aria-invalid", isTooLarge);
}

input.addEventListener("change", checkSize);
if (input.files.length) checkSize(); // On a slow network, a file may be chosen before this script loads.
