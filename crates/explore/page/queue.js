/** @typedef {(signal: AbortSignal) => Promise<unknown>} Task */

/** Runs tasks one at a time, in order, so that each starts from what the last one left. */
export class Queue {
  length = 0;
  /** @private @type {Promise<unknown>} */
  last = Promise.resolve();
  /** @private */
  controller = new AbortController();

  /** @param {(error?: unknown) => void} done Called after each task, with its error if any. */
  constructor(done) {
    this.done = done;
  }

  /**
   * Resolves to whether the task ran to its end.
   * @param {Task} task
   */
  push(task) {
    const { signal } = this.controller;
    this.length++;
    const result = this.last.then(async () => {
      let failure;
      try {
        signal.throwIfAborted();
        await task(signal);
      } catch (error) {
        failure = error;
      }
      if (signal.aborted) return false;
      this.length--;
      this.done(failure);
      return failure === undefined;
    });
    this.last = result;
    return result;
  }

  /** Stops the task in hand, and drops those that wait. */
  clear() {
    this.controller.abort();
    this.controller = new AbortController();
    this.length = 0;
  }
}
