// The part of the service worker that shows the offline page when a page cannot be fetched.
// It caches that page and its static files on install, and caches nothing else.
// khouki_site/service_worker.py sets self.OFFLINE. The braces hide these names from the worker's other scripts.
{
  const { page, files, version } = self.OFFLINE;
  const PREFIX = "offline-";
  const cacheName = PREFIX + version;
  // Milliseconds to wait for a page before showing the offline page. Without a limit, a request can hang for minutes.
  const LONGEST_WAIT = 15000;

  const store = async () => {
    await (await caches.open(cacheName)).addAll([page, ...files]);
    await skipWaiting();
  };

  const dropOtherVersions = async () => {
    const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== cacheName);
    await Promise.all(others.map((name) => caches.delete(name)));
    await clients.claim();
  };

  const stored = (path) => caches.match(path, { cacheName, ignoreVary: true }).catch(() => undefined);

  const pageOrOfflinePage = async (request) => {
    const answer = fetch(request);
    const silence = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT));
    // If the offline page is missing from the cache, fall back to the original request.
    return (await Promise.race([answer.catch(() => undefined), silence])) ?? (await stored(page)) ?? answer;
  };

  addEventListener("install", (event) => event.waitUntil(store()));
  addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));

  // Handle only page loads and the offline page's own files. Every other request goes straight to the network.
  addEventListener("fetch", (event) => {
    const { request } = event;
    const { pathname } = new URL(request.url);
    if (request.method !== "GET") return;
    if (request.mode === "navigate" && pathname.endsWith("/")) event.respondWith(pageOrOfflinePage(request));
    else if (files.includes(pathname)) event.respondWith(stored(pathname).then((file) => file ?? fetch(request)));
  });
}
