/** @import { Change, Scene } from "./types.js" */

/** The most boards that are remembered, each with all its moves. */
const MAX_BOARDS = 20;

/** What has been loaded and played in one view, and how far it has been undone. */
export class History {
  /** @type {Change[]} */
  changes = [];
  /** How many of them stand. */
  at = 0;

  /**
   * The scene after some of the changes, if there is such a scene.
   * @param {number} at
   * @returns {Scene | undefined}
   */
  sceneAt(at) {
    if (at < 1 || at > this.changes.length) return undefined;
    const past = this.changes.slice(0, at);
    const loaded = past.findLastIndex((change) => !Array.isArray(change));
    const moves = past.slice(loaded + 1).flatMap((change) => (Array.isArray(change) ? change : []));
    return { .../** @type {Scene} */ (past[loaded]), moves };
  }

  /**
   * Drops what was undone. The moves that come with a scene can be undone one by one.
   * @param {Change} change
   */
  push(change) {
    const added = Array.isArray(change)
      ? [change]
      : [{ ...change, moves: [] }, ...change.moves.map((move) => [move])];
    const changes = [...this.changes.slice(0, this.at), ...added];
    const loads = changes.flatMap((change, at) => (Array.isArray(change) ? [] : [at]));
    this.changes = changes.slice(loads.at(-MAX_BOARDS) ?? 0);
    this.at = this.changes.length;
  }
}
