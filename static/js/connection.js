// Keeps a page live: by WebSocket while one works, and by polling whenever none does.
// Messages are never queued, so a move made offline cannot be applied to a later position.
import { apply, isForAnotherUser, parse } from "./fragments.js";
import { followNotice } from "./strip.js";

const HEARTBEAT = 4000;
const REPLY_TIMEOUT = 4000; // With the heartbeat, a dead socket is found within 8 s.
const REPLY_TIMEOUT_ON_WAKING = 1500;
const OPEN_TIMEOUT = 8000;
const POLL_EVERY = 1500;
const SIGNED_OUT = 4001;

export class Connection extends EventTarget {
  offline = false;
  #socket = null;
  #failures = 0;
  #received = 0;
  #pingedAt = 0;
  #digest = "";
  #polling = false;
  #clockOffset;
  #timers = {};

  /** Fires "lost" when the connection fails, and "restored" when the page is up to date again. */
  constructor(element) {
    super();
    this.urls = element.dataset;
    this.#clockOffset = Number(element.dataset.now ?? 0) - performance.now();
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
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

  /** False if there is no open socket to send on. */
  send(message, timeout = REPLY_TIMEOUT) {
    if (!this.#isOpen) return false;
    this.#socket.send(JSON.stringify(message));
    if (!this.#timers.reply || timeout < REPLY_TIMEOUT) this.#later("reply", timeout, () => this.#drop());
    return true;
  }

  get #isOpen() {
    return this.#received > 0 && this.#socket?.readyState === 1;
  }

  #open() {
    this.#cancel("retry");
    this.#received = 0;
    try {
      this.#socket = new WebSocket(location.origin.replace("http", "ws") + this.urls.socket);
    } catch {
      return this.#drop();
    }
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    // After a sign-in elsewhere, the new cookie needs a moment to arrive.
    this.#socket.onclose = ({ code }) => this.#drop(code === SIGNED_OUT ? 1500 : 0);
    this.#later("reply", OPEN_TIMEOUT, () => this.#drop());
  }

  #receive(data) {
    const fragment = data.startsWith("{") ? null : parse(data);
    if (fragment && isForAnotherUser(fragment)) return this.#drop();
    this.#cancel("reply");
    this.#received += 1;
    if (fragment) apply(fragment);
    else this.#syncClockAndNotice(JSON.parse(data), this.#pingedAt);
    if (this.#received === 1) {
      this.#failures = 0;
      this.#setOffline(false);
      this.#ping();
    }
  }

  #ping(timeout) {
    this.#pingedAt = performance.now();
    this.send({ ping: this.#received }, timeout);
    this.#later("heartbeat", HEARTBEAT, () => this.#ping());
  }

  #drop(delay = 0) {
    if (this.#received > 0 && !delay) this.#setOffline(true);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    [this.#socket, this.#received, this.#digest] = [null, 0, ""];
    this.#cancel("reply");
    this.#cancel("heartbeat");
    // Retry the socket less often while polling works.
    const backoff = Math.min(400 * 2 ** this.#failures++, this.offline ? 4000 : 30000);
    this.#later("retry", delay + backoff * (0.5 + Math.random() / 2), () => this.#open());
    this.#later("poll", delay, () => this.#poll());
  }

  #wake() {
    if (this.#isOpen) return this.#ping(REPLY_TIMEOUT_ON_WAKING);
    this.#failures = 0;
    this.#drop();
  }

  async #poll() {
    if (this.#isOpen || this.#polling) return;
    this.#polling = true;
    const abort = new AbortController();
    const askedAt = performance.now();
    this.#later("slow poll", 2 * REPLY_TIMEOUT, () => abort.abort());
    try {
      const answer = await fetch(`${this.urls.poll}?have=${this.#digest}`, { signal: abort.signal, cache: "no-store" });
      // A captive portal also answers, but without this header.
      if (!answer.headers.has("X-Digest")) throw new Error("The site did not answer.");
      this.#syncClockAndNotice(
        { now: Number(answer.headers.get("X-Now")), notice: answer.headers.get("X-Notice") },
        askedAt,
      );
      const fragment = parse(await answer.text());
      if (isForAnotherUser(fragment)) return location.reload();
      this.#digest = answer.headers.get("X-Digest");
      apply(fragment);
      this.#setOffline(false);
    } catch {
      if (!this.#isOpen) this.#setOffline(true);
    }
    this.#polling = false;
    this.#later("poll", POLL_EVERY, () => this.#poll());
  }

  #syncClockAndNotice({ now, notice }, askedAt) {
    this.#clockOffset = now - (askedAt + performance.now()) / 2;
    followNotice(notice);
  }

  #setOffline(offline) {
    if (offline === this.offline) return;
    this.offline = offline;
    document.getElementById("offline").hidden = !offline;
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
