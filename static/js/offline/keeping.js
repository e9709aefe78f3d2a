// Has the service worker keep the offline game. Plain HTTP and some private windows have no workers.

export const registerWorker = () => navigator.serviceWorker?.register("/service-worker.js").catch(() => null);

/** Resolves to whether the game is kept. It is asked again of each new worker, which has a newer game. */
export async function keepGame() {
  if (!(await registerWorker())) return false;
  navigator.serviceWorker.oncontrollerchange = keepGame;
  const [{ active }, channel] = [await navigator.serviceWorker.ready, new MessageChannel()];
  active.postMessage("keep the game", [channel.port2]);
  return new Promise((resolve) => (channel.port1.onmessage = ({ data }) => resolve(data)));
}

export function keepGameWhenIdle() {
  if (navigator.connection?.saveData) registerWorker();
  else if (window.requestIdleCallback) requestIdleCallback(keepGame);
  else setTimeout(keepGame, 1000);
}
