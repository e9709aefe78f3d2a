// Fetches and caches a replay's positions as rendered HTML, in batches and ahead of need.
import { csrfToken } from "../cookies.js";

const TIMEOUT = 15000;

export class Positions {
  #batches = new Map();
  #tables = new Map();

  /** `url` identifies the match and viewpoint. `record` is an uploaded match, which every request must resend. */
  constructor(url, { batch, last, record }) {
    Object.assign(this, { url, batch, last, record });
  }

  /** The position after this many moves, if it has loaded. */
  at(move) {
    return this.#tables.get(move);
  }

  /** Returns a promise for the batch that contains this move. A failed request is retried on the next call. */
  load(move) {
    const start = move - (move % this.batch);
    if (!this.#batches.has(start)) {
      const request = this.#request(start);
      this.#batches.set(start, request);
      request.catch(() => this.#batches.delete(start));
    }
    return this.#batches.get(start);
  }

  async prefetch(move) {
    try {
      for (const near of [move, move + this.batch, move - this.batch, this.last, 0]) {
        await this.load(Math.min(Math.max(near, 0), this.last));
      }
    } catch {
      // A failed prefetch is harmless, and is retried when the next move is shown.
    }
  }

  async #request(start) {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), TIMEOUT);
    const posting = this.record && {
      method: "POST",
      headers: { "X-CSRFToken": csrfToken() },
      body: new URLSearchParams({ record: this.record }),
    };
    try {
      const answer = await fetch(`${this.url}&move=${start}`, { ...posting, signal: controller.signal });
      if (!answer.ok) throw new Error(`The server answered ${answer.status}.`);
      for (const [move, html] of Object.entries(await answer.json())) this.#tables.set(Number(move), html);
    } finally {
      clearTimeout(timer);
    }
  }
}
