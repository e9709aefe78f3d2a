// Rebuilds HTML from the deltas of games/live/deltas.py. Each socket needs a decoder of its own.
export function deltaDecoder() {
  let pieces = [];
  return (delta) => {
    pieces = delta.split("<").flatMap((step) => {
      const rest = step.slice(1);
      return step.startsWith("+") ? rest : pieces.slice(...rest.split(":").map(Number));
    });
    return pieces.join("<");
  };
}
