/** @import { Choice, RaceSettings, Scene, Tree, Visit } from "./types.js" */
import { ask, messageOf } from "./api.js";

/** One level's side of a race. A string stands for an answer that could not be had. */
class Lane {
  /** @type {Tree | string | undefined} */
  tree;
  /** @type {Visit | string | undefined} */
  visit;
  /** The node that `visit` shows. */
  visited = -1;

  /** @param {string} level */
  constructor(level) {
    this.level = level;
  }

  get nodes() {
    return typeof this.tree === "object" ? this.tree.nodes : [];
  }

  /**
   * The nodes from the root to this one.
   * @param {number} index
   */
  path(index) {
    const path = [];
    for (let node = this.nodes[index]; node; node = this.nodes[node.parent ?? -1]) path.unshift(node);
    return path;
  }
}

/** Two levels' searches of one scene, which the user steps through together. */
export class Race {
  /** @type {RaceSettings} */
  settings = { isOpen: false, levels: ["gac", "rstar:2"], order: "lex", all: false };
  /** @type {Lane[]} */
  lanes = [];
  /** How many nodes each search has left behind. */
  at = 0;
  /** @private What the lanes were run on. */
  key = "";

  /** The last value that `at` can take. */
  get end() {
    return Math.max(0, ...this.lanes.map(({ nodes }) => nodes.length - 1));
  }

  /**
   * The node that a lane is at: its last, once it has finished.
   * @param {Lane} lane
   */
  nodeOf(lane) {
    return Math.min(this.at, lane.nodes.length - 1);
  }

  /**
   * The next thing to fetch, if anything is missing.
   * @param {Scene} scene
   * @returns {((signal: AbortSignal) => Promise<void>) | undefined}
   */
  chore(scene) {
    const { isOpen, levels, order, all } = this.settings;
    if (!isOpen) return undefined;
    const key = JSON.stringify([scene, levels, order, all]);
    if (key !== this.key) {
      Object.assign(this, { key, at: 0, lanes: levels.map((level) => new Lane(level)) });
    }
    const lane = this.lanes.find((lane) => !lane.tree || lane.visited !== this.nodeOf(lane));
    if (!lane) return undefined;
    return async (signal) => {
      const { level } = lane;
      if (!lane.tree) {
        const tree = await ask("tree", { scene, level, order, all }, signal).catch(messageOf);
        signal.throwIfAborted();
        lane.tree = tree;
        return;
      }
      const visited = this.nodeOf(lane);
      /** @type {Choice[]} */
      const path = lane.path(visited).flatMap(({ choice }) => choice ?? []);
      const visit = await ask("visit", { scene, level, path }, signal).catch(messageOf);
      signal.throwIfAborted();
      Object.assign(lane, { visit, visited });
    };
  }

  /** Gives up on what is missing, until the settings or the scene change. */
  cancel() {
    for (const lane of this.lanes) {
      lane.tree ??= "cancelled";
      if (lane.visited === this.nodeOf(lane)) continue;
      Object.assign(lane, { visit: "cancelled", visited: this.nodeOf(lane) });
    }
  }
}
