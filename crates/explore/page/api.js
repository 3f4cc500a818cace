/** @import { Answers } from "./types.js" */

/**
 * Asks the server. Aborting `signal` hangs up, which also stops the engine's work on the question.
 * @template {keyof Answers} Action
 * @param {Action} action
 * @param {object} details
 * @param {AbortSignal | null} signal
 * @returns {Promise<Answers[Action]>}
 */
export async function ask(action, details = {}, signal = null) {
  const body = JSON.stringify({ action, ...details });
  const response = await fetch("api", { method: "POST", body, signal }).catch(() => {
    throw new Error("relsieve does not answer: is it still running?");
  });
  const answer = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
