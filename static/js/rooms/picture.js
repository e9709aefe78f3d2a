// Draws the result, or the podium, as a picture to share. It shows the site's name, and never the room's link.
const WIDTH = 1080;
const MARGIN = 60;
const HEAD = 700; // The height of the farm, the room's name and the headline.
const ROW = 130;
const PODIUM = 560;
const FOOT = 150;
const [INK, CREAM, STRAW, MUTED, LINE] = ["#3b2418", "#fff6e8", "#f6c945", "#71553f", "#e8d3b3"];
const STEPS = { 1: [STRAW, 220], 2: ["#d5dbe2", 165], 3: ["#e0a070", 120] };

const isRightToLeft = document.dir === "rtl";
const text = (element) => element.textContent.trim();

export async function drawResult() {
  const score = document.getElementById("score");
  const outcome = document.querySelector("#outcome > span");
  const rows = await Promise.all([...score.querySelectorAll("li")].map(readRow));
  const onPodium = document.getElementById("podium") ? rows.filter((row) => row.rank <= 3).slice(0, 4) : [];
  const listed = rows.slice(onPodium.length, 12);
  const listTop = HEAD + (onPodium.length ? PODIUM : 0);
  const height = listTop + listed.length * ROW + FOOT;

  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const pen = canvas.getContext("2d");
  const [farm] = await Promise.all([load(score.dataset.farm), document.fonts.load("900 1em Vazirmatn")]);
  Object.assign(pen, { direction: document.dir, textBaseline: "middle", lineJoin: "round" });
  fill(pen, CREAM, 0, 0, WIDTH, height);
  pen.drawImage(farm, MARGIN, 40, WIDTH - 2 * MARGIN, ((WIDTH - 2 * MARGIN) * 170) / 360);
  write(pen, score.dataset.title, WIDTH / 2, 545, { size: 46, colour: MUTED });
  write(pen, outcome.dataset.forOthers ?? text(outcome), WIDTH / 2, 630, { size: 72 });
  drawPodium(pen, onPodium);
  for (const [index, row] of listed.entries()) drawRow(pen, row, listTop + index * ROW);
  write(pen, `${score.dataset.site} · ${location.host}`, WIDTH / 2, height - FOOT / 2, { size: 38, colour: MUTED });

  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  return new File([blob], "khouki.png", { type: blob.type });
}

async function readRow(row) {
  const [, address] = getComputedStyle(row.querySelector(".face")).backgroundImage.match(/url\("(.*)"\)/) ?? [];
  return {
    rank: Number(row.dataset.rank),
    name: text(row.querySelector(".who")),
    wins: text(row.querySelector(".wins")),
    face: address && (await load(address)),
  };
}

function drawPodium(pen, rows) {
  const width = Math.min(300, (WIDTH - 2 * MARGIN) / rows.length);
  const order = rows.length > 2 ? [rows[1], rows[0], ...rows.slice(2)] : rows; // The winner stands in the middle.
  for (const [index, row] of order.entries()) {
    const middle = fromStart(WIDTH / 2 + (index - (rows.length - 1) / 2) * width);
    const [colour, height] = STEPS[row.rank];
    const top = HEAD + PODIUM - 30 - height;
    fill(pen, INK, middle - width / 2 + 4, top, width - 8, height);
    fill(pen, colour, middle - width / 2 + 10, top + 6, width - 20, height - 12);
    write(pen, row.wins, middle, top + height / 2, { size: 58, widest: width - 40 });
    write(pen, row.name, middle, top - 45, { size: 48, widest: width - 16 });
    if (row.face) pen.drawImage(row.face, middle - 95, top - 280, 190, 190);
  }
}

function drawRow(pen, row, top) {
  const middle = top + ROW / 2;
  fill(pen, LINE, MARGIN, top, WIDTH - 2 * MARGIN, 4);
  if (row.face) pen.drawImage(row.face, fromStart(MARGIN + 60) - 52, middle - 50, 104, 104);
  write(pen, row.name, fromStart(MARGIN + 140), middle, { size: 56, align: "start", widest: 560 });
  write(pen, row.wins, fromStart(WIDTH - MARGIN - 10), middle, { size: 56, align: "end", widest: 230 });
}

function write(pen, words, x, y, { size, colour = INK, align = "center", widest = WIDTH - 2 * MARGIN }) {
  Object.assign(pen, { font: `900 ${size}px Vazirmatn, sans-serif`, fillStyle: colour, textAlign: align });
  pen.fillText(words, x, y, widest);
}

function fill(pen, colour, ...box) {
  pen.fillStyle = colour;
  pen.fillRect(...box);
}

function fromStart(distance) {
  return isRightToLeft ? WIDTH - distance : distance;
}

function load(address) {
  return new Promise((resolve, reject) => {
    const image = Object.assign(new Image(), { onload: () => resolve(image), onerror: reject, src: address });
  });
}
