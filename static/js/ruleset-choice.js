// Disables the table sizes that the chosen ruleset does not allow.
const choices = [...document.querySelectorAll("[name=ruleset][data-most-seats]")];

function limitSizes() {
  const chosen = choices.find((choice) => choice.checked) ?? choices[0];
  const most = Number(chosen.dataset.mostSeats);
  const sizes = [...chosen.form.elements].filter((input) => input.name === "size");
  for (const size of sizes) size.disabled = Number(size.value) > most;
  if (sizes.some((size) => size.checked && size.disabled)) sizes.filter((size) => !size.disabled).pop().checked = true;
}

limitSizes();
for (const choice of choices) choice.addEventListener("change", limitSizes);
