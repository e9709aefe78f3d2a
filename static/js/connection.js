// Keeps a page live: by WebSocket while one works, and by polling whenever none does.
// Messages are never queued, so a move made offline cannot be applied to a later position.
import { backoff, noteRetryAfter } from "./backoff.js";
import { deltaDecoder } from "./deltas.js";
import { apply, isAnotherScene, isPageOutdated, parse } from "./fragments.js";
import { reloadUnlessLeaving } from "./page.js";
import { followNotice } from "./status-bar.js";

// In milliseconds. The server sends something at least every 6 s, or every 31 s to a page in low-traffic (quiet) mode.
const LONGEST_SILENCE = 9000;
const LONGEST_SILENCE_WHEN_QUIET = 45000;
const REPLY_TIMEOUT = 4000;
const REPLY_TIMEOUT_ON_WAKING = 1500;
const OPEN_TIMEOUT = 8000;
const RELOAD_TIMEOUT = 8000;
// Acknowledge after this many messages. The server closes a socket that has 400 unacknowledged messages.
const ACKNOWLEDGE_EVERY = 100;
const POLL_EVERY = 1500;
const POLL_EVERY_WHEN_QUIET = 4000;
const OFFER_A_GAME_AFTER = 3000; // Most losses of the connection are over sooner.
const SIGNED_OUT = 4001;

export class Connection extends EventTarget {
  offline = false;
  #socket = null;
  #failures = 0;
  #failedPolls = 0;
  #received = 0;
  #decode;
  #alwaysQuiet;
  #pingedAt = 0;
  #digest = "";
  #polling = false;
  #clockOffset;
  #timers = {};

  /**
   * Fires "lost" when the connection fails, and "restored" when the page is up to date again.
   * A `quiet` page, like a hidden tab, gets fewer heartbeats and polls less often.
   */
  constructor(element, { quiet = false } = {}) {
    super();
    this.#alwaysQuiet = quiet;
    this.urls = element.dataset;
    this.#clockOffset = Number(element.dataset.now ?? 0) - performance.now();
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#ping() : this.#wake()));
    addEventListener("pageshow", ({ persisted }) => persisted && this.#wake());
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#drop());
    this.#open();
    this.#later("poll", 2000, () => this.#poll());
  }

  /** The server's time, in milliseconds. The device's clock may be wrong, so it is not used. */
  get now() {
    return performance.now() + this.#clockOffset;
  }

  /** Sends the message as JSON. Returns false if the socket is not open. */
  send(message, timeout = REPLY_TIMEOUT) {
    if (!this.#isOpen) return false;
    this.#socket.send(JSON.stringify(message));
    if (!this.#timers.reply || timeout < REPLY_TIMEOUT) this.#later("reply", timeout, () => this.#drop());
    return true;
  }

  get #isOpen() {
    return this.#received > 0 && this.#socket?.readyState === 1;
  }

  get #isQuiet() {
    return this.#alwaysQuiet || document.hidden;
  }

  #open() {
    this.#cancel("retry");
    this.#received = 0;
    this.#decode = deltaDecoder();
    try {
      this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}${this.urls.socket}`);
    } catch {
      return this.#drop();
    }
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    // If the session ended, wait before reconnecting: another tab may be signing in and about to get a new cookie.
    this.#socket.onclose = ({ code }) => this.#drop(code === SIGNED_OUT ? 1500 : 0);
    this.#later("reply", OPEN_TIMEOUT, () => this.#drop());
  }

  #receive(data) {
    const status = data.startsWith("{") && JSON.parse(data);
    const fragment = !status && parse(/^[+=]/.test(data) ? this.#decode(data) : data);
    if (fragment && isAnotherScene(fragment)) {
      reloadUnlessLeaving();
      return this.#drop(RELOAD_TIMEOUT);
    }
    if (fragment && isPageOutdated(fragment)) return this.#drop();
    this.#received += 1;
    // Stop the reply timeout on HTML or a ping's answer. A heartbeat does not prove that the server is receiving.
    if (fragment || status.now) this.#cancel("reply");
    this.#later("silence", this.#isQuiet ? LONGEST_SILENCE_WHEN_QUIET : LONGEST_SILENCE, () => this.#drop());
    if (fragment) apply(fragment);
    else this.#syncClockAndNotice(status, this.#pingedAt);
    if (this.#received === 1) {
      this.#failures = this.#failedPolls = 0;
      this.#setOffline(false);
    }
    if (this.#received % ACKNOWLEDGE_EVERY === 1) this.#ping();
  }

  #ping(timeout) {
    this.#pingedAt = performance.now();
    this.send({ ping: this.#received, quiet: this.#isQuiet }, timeout);
  }

  #drop(delay = 0) {
    if (this.#received > 0 && !delay) this.#setOffline(true);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    [this.#socket, this.#received, this.#digest] = [null, 0, ""];
    this.#cancel("reply");
    this.#cancel("silence");
    // Retry the socket less often while polling works.
    this.#later("retry", delay + backoff(this.#failures++, 400, this.offline ? 4000 : 30000), () => this.#open());
    if (!this.#failedPolls) this.#later("poll", delay, () => this.#poll());
  }

  #wake() {
    if (this.#isOpen) return this.#ping(REPLY_TIMEOUT_ON_WAKING);
    this.#failures = this.#failedPolls = 0;
    this.#drop();
  }

  async #poll() {
    if (this.#isOpen || this.#polling) return;
    this.#polling = true;
    const abort = new AbortController();
    const askedAt = performance.now();
    this.#later("slow poll", OPEN_TIMEOUT, () => abort.abort());
    try {
      const query = `have=${this.#digest}${document.hidden ? "&hidden" : ""}`;
      const answer = await fetch(`${this.urls.poll}?${query}`, { signal: abort.signal, cache: "no-store" });
      noteRetryAfter(answer.headers.get("Retry-After"));
      // A Wi-Fi login page (captive portal) also responds, but without the X-Digest header.
      if (!answer.headers.has("X-Digest")) throw new Error("The site did not answer.");
      this.#syncClockAndNotice(
        { now: Number(answer.headers.get("X-Now")), notice: answer.headers.get("X-Notice") },
        askedAt,
      );
      const fragment = parse(await answer.text());
      if (isPageOutdated(fragment)) {
        reloadUnlessLeaving();
      } else {
        this.#digest = answer.headers.get("X-Digest");
        apply(fragment);
      }
      this.#failedPolls = 0;
      this.#setOffline(false);
    } catch {
      if (!this.#isOpen) {
        this.#failedPolls += 1;
        this.#setOffline(true);
      }
    }
    this.#polling = false;
    const usual = this.#isQuiet ? POLL_EVERY_WHEN_QUIET : POLL_EVERY;
    this.#later("poll", this.#failedPolls ? backoff(this.#failedPolls, usual, 8000) : usual, () => this.#poll());
  }

  #syncClockAndNotice({ now, notice }, askedAt) {
    if (now) this.#clockOffset = now - (askedAt + performance.now()) / 2;
    followNotice(notice);
  }

  #setOffline(offline) {
    if (offline === this.offline) return;
    this.offline = offline;
    document.getElementById("offline").hidden = !offline;
    document.getElementById("meanwhile").hidden = true;
    this.#later("offer", OFFER_A_GAME_AFTER, () => offline && offerOfflineGame());
    // Accept any version after reconnecting: it may be older, if the site was restored from a backup.
    if (offline) document.querySelector("[data-version]")?.removeAttribute("data-version");
    this.dispatchEvent(new Event(offline ? "lost" : "restored"));
  }

  #later(name, delay, task) {
    this.#cancel(name);
    this.#timers[name] = setTimeout(task, delay);
  }

  #cancel(name) {
    clearTimeout(this.#timers[name]);
    delete this.#timers[name];
  }
}

async function offerOfflineGame() {
  const link = document.getElementById("meanwhile");
  link.search = new URLSearchParams({ next: location.pathname });
  link.hidden = !(await window.caches?.match(link.pathname, { ignoreVary: true }).catch(() => null));
}
