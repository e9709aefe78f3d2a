// Rebuilds HTML from the deltas of games/live/deltas.py. Each socket needs a decoder of its own.
export function deltaDecoder() {
  let blocks = [];
  return (delta) => {
    blocks = delta.split("<<").map((steps, at) => steps.split("<").flatMap((step) => piecesOf(step, blocks[at])));
    return blocks.map((pieces) => pieces.join("<")).join("");
  };
}

function piecesOf(step, previous) {
  const rest = step.slice(1);
  return step.startsWith("+") ? rest : previous.slice(...rest.split(":").map(Number));
}
