// Shows in each [data-countdown] element the time left until its timestamp, using the server's clock.
const language = document.documentElement.lang;
const twoDigits = new Intl.NumberFormat(language, { minimumIntegerDigits: 2 });
const days = new Intl.NumberFormat(language, { style: "unit", unit: "day", unitDisplay: "long" });
const DAY = 86400;

function inWords(seconds) {
  if (seconds >= 2 * DAY) return days.format(Math.round(seconds / DAY));
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (parts[0] ? parts : parts.slice(1)).map(twoDigits.format).join(":");
}

export function runCountdowns(connection) {
  function paint() {
    for (const timer of document.querySelectorAll("[data-countdown]")) {
      timer.textContent = inWords(Math.max(Math.ceil((timer.dataset.countdown - connection.now) / 1000), 0));
    }
  }
  paint();
  document.addEventListener("fragment:after", paint);
  setInterval(paint, 500);
}
