// Rebuilds HTML from the deltas of games/live/deltas.py. Each socket needs a decoder of its own.
export function deltaDecoder() {
  let pieces = [];
  return (delta) => {
    pieces = JSON.parse(delta).flatMap((part) => (typeof part === "string" ? part : pieces.slice(...part)));
    return pieces.join("<");
  };
}
