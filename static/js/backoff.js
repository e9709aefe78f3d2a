// How long to wait before asking a busy or absent server again.
let busyUntil = 0;

/** Call it with every failed answer's Retry-After header, or null. */
export function noteRetryAfter(header) {
  const seconds = Math.min(Number(header), 60);
  if (seconds > 0) busyUntil = performance.now() + seconds * 1000 * (1 + Math.random() / 2);
}

export const busyFor = () => Math.max(busyUntil - performance.now(), 0);

/** Doubles with each failure. The jitter keeps a crowd of pages from returning together. */
export function backoff(failures, first, longest) {
  return Math.max(Math.min(first * 2 ** failures, longest) * (0.5 + Math.random() / 2), busyFor());
}
