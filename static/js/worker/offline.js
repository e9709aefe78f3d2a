// The part of the service worker that shows the offline game when a page cannot be fetched, or a page that
// waits if the game is not kept. It keeps those two pages and their static files, and nothing else.
// khouki_site/service_worker.py sets self.OFFLINE. The braces hide these names from the worker's other scripts.
{
  const { game, waiting, forms, version } = self.OFFLINE;
  const [WAITING_CACHE, GAME_CACHE] = [`waiting-${version}`, `game-${version}`];
  // A name with a hash of the file's content can never mean another release's file.
  const HASHED_FILES = /\/static\/[\w/.-]+\.[0-9a-f]{12}\.\w+/g;
  const PARALLEL_DOWNLOADS = 3; // Few, to leave a slow network to the page that is open.
  // Milliseconds to wait for a page before showing the offline one. Without a limit, a request can hang for minutes.
  const LONGEST_WAIT = 15000;
  const SITE_IS_DOWN = [502, 504]; // The proxy's own answers.

  const stored = (path, cacheName) => caches.match(path, { cacheName, ignoreVary: true }).catch(() => undefined);

  const fetched = async (path) => {
    const answer = await fetch(path, { priority: "low" });
    if (!answer.ok) throw new Error(`Status ${answer.status}`);
    return answer;
  };

  /** The page is stored last, so a cache that has it is complete. A download that was cut off goes on where it was. */
  const keep = async (path, cacheName) => {
    if (await stored(path, cacheName)) return;
    const [page, cache] = [await fetched(path), await caches.open(cacheName)];
    const files = [...new Set((await page.clone().text()).match(HASHED_FILES))];
    const download = async () => {
      for (let file = files.pop(); file; file = files.pop()) {
        await cache.put(file, (await stored(file)) ?? (await fetched(file)));
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, download));
    await cache.put(path, page);
  };

  /** The last complete game stays, for a page that has it open, and until this release's is complete. */
  const dropOldCaches = async () => {
    const names = (await caches.keys()).filter((name) => ![WAITING_CACHE, GAME_CACHE].includes(name)).reverse();
    const games = await Promise.all(names.map((name) => name.startsWith("game-") && stored(game, name)));
    const newestComplete = names.find((_, at) => games[at]);
    const old = names.filter((name) => name !== newestComplete);
    await Promise.all(old.map((name) => caches.delete(name)));
  };

  const storedGame = async () => (await stored(game, GAME_CACHE)) ?? stored(game);

  let keeping = null;
  const keepGame = () => {
    keeping ??= keep(game, GAME_CACHE).finally(() => (keeping = null));
    return keeping;
  };

  /** The site's answer, or undefined if none comes in time. */
  const inTime = async (answer) => {
    const silence = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT));
    const response = await Promise.race([answer.catch(() => undefined), silence]);
    return SITE_IS_DOWN.includes(response?.status) ? undefined : response;
  };

  const pageOrOfflinePage = async (request) => {
    const answer = fetch(request);
    return (await inTime(answer)) ?? (await storedGame()) ?? (await stored(waiting)) ?? answer;
  };

  const answerOrOfflineGame = async (request) => {
    if (!(await stored(game))) return fetch(request);
    const fields = new URLSearchParams(await request.clone().text());
    const choices = [...fields].filter(([name]) => ["level", "size", "ruleset", "name"].includes(name));
    // In the fragment, which no server is sent, as it may hold names.
    const address = `${game}#unsent&${new URLSearchParams(choices)}`;
    return (await inTime(fetch(request))) ?? Response.redirect(address, 303);
  };

  const storedOrFetched = async (request, path) => (await stored(path)) ?? fetch(request);

  /** Returns nothing for a request that is to go straight to the network. */
  const answerTo = (request) => {
    const { pathname } = new URL(request.url);
    if (request.mode !== "navigate") return pathname.match(HASHED_FILES) && storedOrFetched(request, pathname);
    if (request.method !== "GET")
      return forms.some((path) => pathname.startsWith(path)) && answerOrOfflineGame(request);
    if (pathname === game) return storedGame().then((page) => page ?? pageOrOfflinePage(request));
    // An address with an extension is a download, which may be slow, and must not be saved as the offline page.
    return !/\.\w+$/.test(pathname) && pageOrOfflinePage(request);
  };

  addEventListener("install", (event) => event.waitUntil(keep(waiting, WAITING_CACHE).then(() => skipWaiting())));
  addEventListener("activate", (event) => event.waitUntil(dropOldCaches().then(() => clients.claim())));

  addEventListener("message", (event) => {
    const tell = (isKept) => () => event.ports[0].postMessage(isKept);
    if (event.data === "keep the game") event.waitUntil(keepGame().then(tell(true), tell(false)));
  });

  addEventListener("fetch", (event) => {
    const answer = answerTo(event.request);
    if (answer) event.respondWith(answer);
  });
}
