// The positions of a replay, as HTML from the server. They come in batches, before they are needed.
import { csrfToken } from "../cookies.js";

const TIMEOUT = 15000;

export class Positions {
  #batches = new Map();
  #tables = new Map();

  /** `url` names the match and the viewpoint. The server keeps no `record` from a file, so each request carries it. */
  constructor(url, { batch, last, record }) {
    Object.assign(this, { url, batch, last, record });
  }

  /** The position after this many moves, if it has loaded. */
  at(move) {
    return this.#tables.get(move);
  }

  /** Settles when the position has loaded. After a failure, the next call asks again. */
  load(move) {
    const start = move - (move % this.batch);
    if (!this.#batches.has(start)) {
      const request = this.#request(start);
      this.#batches.set(start, request);
      request.catch(() => this.#batches.delete(start));
    }
    return this.#batches.get(start);
  }

  /** Load the current batch, its neighbours, and then the last and first positions. */
  async prefetch(move) {
    try {
      for (const near of [move, move + this.batch, move - this.batch, this.last, 0]) {
        await this.load(Math.min(Math.max(near, 0), this.last));
      }
    } catch {
      // Nobody is waiting for these yet, and the next step tries again.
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
