// The run that a page has open. It follows whatever anyone does to it, and sends this person's decisions.
import { events, get, pauseBeforeRetry, post, runPath } from "../core/api.js";
import { runAddress } from "../core/runs.js";

export class Session {
  #listeners = [];
  #deciding = 0;
  #lastSeq = 0;
  #fetching;
  #left;

  constructor(run) {
    this.run = run;
  }

  // The listener is called with the run, now and after each change.
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.run);
  }

  // Sends a decision that was made on `seen`. It is refused if the run has changed since.
  async decide(route, body = {}, seen = this.run) {
    this.#deciding++;
    try {
      const result = await decide(seen, route, body);
      if (result.run_id === this.run.run_id) this.#take(result);
    } finally {
      this.#deciding--;
      this.#catchUp();
    }
  }

  async refresh() {
    this.#take(await get(runPath(this.run.run_id)));
  }

  // A hidden tab lets its stream go, since a browser keeps only six connections to a host.
  async follow(onEvent, left) {
    this.#left = left;
    while (!left.aborted) {
      const hidden = new AbortController();
      document.addEventListener("visibilitychange", () => hidden.abort(), { once: true, signal: left });
      const signal = AbortSignal.any([left, hidden.signal]);
      if (document.hidden) await new Promise((resolve) => signal.addEventListener("abort", resolve));
      for await (const event of events(this.run.run_id, this.#lastSeq, signal)) {
        this.#lastSeq = event.seq;
        onEvent(event);
        this.#catchUp();
      }
    }
  }

  // A decision's reply brings the run, so the events on its way need no fetch.
  async #catchUp() {
    if (this.#left?.aborted || this.#fetching || this.#deciding || this.#lastSeq <= this.run.last_seq) return;
    this.#fetching = true;
    await this.refresh().catch(pauseBeforeRetry);
    this.#fetching = false;
    this.#catchUp();
  }

  #take(run) {
    if (run.last_seq < this.run.last_seq) return;
    this.run = run;
    for (const listener of this.#listeners) listener(run);
  }
}

// Gives the run that holds the decision. If that is a new one, its page opens.
export async function decide(run, route, body) {
  const result = await post(`${runPath(run.run_id)}/${route}`, { ...body, version: run.version });
  if (result.run_id !== run.run_id) location.hash = runAddress(result.run_id);
  return result;
}
