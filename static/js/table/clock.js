// Shows the turn countdown, using the server's clock rather than the device's.
import { one, onUpdate, table } from "./dom.js";

const digits = new Intl.NumberFormat(document.documentElement.lang);
const unit = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit: "second" })
  .formatToParts(30)
  .find((part) => part.type === "unit").value;

export function runClock(connection) {
  function paint() {
    const { deadline, clock, idleFrom, awayFrom, turn } = table().dataset;
    const idle = one("[data-action=idle]");
    const isAway = awayFrom && document.getElementById("presence").dataset.away.split(" ").includes(turn);
    if (idle) idle.hidden = !(connection.now >= Number(isAway ? awayFrom : idleFrom));
    table().classList.toggle("stalled", Boolean(idle && !idle.hidden));
    if (!deadline) return;
    const left = Math.min(Math.max((deadline - connection.now) / 1000, 0), clock);
    const seconds = digits.format(Math.ceil(left));
    one(".clock").textContent = seconds;
    one(".clock").dataset.unit = unit;
    one(".seat.turn").dataset.seconds = seconds;
    one(".clock").classList.toggle("short", left <= 5);
    one(".seat.turn").style.setProperty("--time-left", left / clock);
  }
  paint();
  onUpdate(paint);
  setInterval(paint, 250);
}
