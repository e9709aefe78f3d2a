// Computes the delay before a request is retried, when the server is busy or unreachable.
let busyUntil = 0;

/** Delays retries by a response's Retry-After header (null if absent), up to 60 seconds plus jitter. */
export function noteRetryAfter(header) {
  const seconds = Math.min(Number(header), 60);
  if (seconds > 0) busyUntil = performance.now() + seconds * 1000 * (1 + Math.random() / 2);
}

export const busyFor = () => Math.max(busyUntil - performance.now(), 0);

/** A retry delay in milliseconds that doubles with each failure. Jitter stops pages from all retrying at once. */
export function backoff(failures, first, longest) {
  return Math.max(Math.min(first * 2 ** failures, longest) * (0.5 + Math.random() / 2), busyFor());
}
