/** @import { Level, Peek, Reason, Scene, Shown, View } from "./types.js" */
import { ask, messageOf } from "./api.js";

const MARKS = [0, 1, 2, 3, 4, 5, 6, 7];

/** One view's history and levels, and the one piece of work that it is waiting for. */
export class Session {
  /** @type {(Shown & { by?: string })[]} Each with the level that led to it, if one did. */
  history = [];
  at = -1;
  /** @type {Level[]} Weakest first. */
  levels = [];
  applied = "gac";
  peeking = false;
  /** @type {Map<string, Peek | string>} An answer, or why there is none, for each level. */
  peeks = new Map();
  /** @type {(Reason & { level: string }) | null} */
  reason = null;
  wantsProbabilities = false;
  /** @type {(number | null)[] | null} */
  probabilities = null;
  note = "";
  error = "";
  /** @type {AbortController | null} */
  work = null;

  /**
   * @param {View} view
   * @param {() => void} changed
   */
  constructor(view, changed) {
    this.view = view;
    this.changed = changed;
  }

  get shown() {
    return this.history.at(this.at);
  }

  /** The weakest chosen level that strikes each item. */
  marks() {
    /** @type {Map<number, Level>} */
    const marks = new Map();
    for (const level of this.levels.filter((level) => this.peeking && level.chosen).reverse()) {
      const peek = this.peeks.get(level.name);
      if (typeof peek === "object") peek.items.forEach((item) => marks.set(item, level));
    }
    return marks;
  }

  /** @param {Scene} scene */
  load(scene) {
    return this.perform(async (signal) => this.advance(await ask("show", { scene }, signal)));
  }

  /**
   * @param {"open" | "flag"} action
   * @param {number} cell
   */
  play(action, cell) {
    const scene = this.shown?.scene;
    return this.perform(async (signal) => this.advance(await ask(action, { scene, cell }, signal)));
  }

  /** @param {"step" | "run"} action */
  apply(action) {
    const level = this.applied;
    return this.perform(async (signal) => {
      const move = await ask(action, { scene: this.shown?.scene, level }, signal);
      if (move.scene) this.advance({ ...(await ask("show", move, signal)), by: level });
      this.reason = move.reason && { ...move.reason, level };
      if (move.status === "wipeout") {
        this.note = `${level} finds a contradiction: there is no solution.`;
      } else if (move.status === "unknown") {
        this.note = `${level} ran out of time.`;
      } else if (!move.scene || action === "run") {
        this.note = `Fixpoint: ${level} deduces nothing more.`;
      }
    });
  }

  /**
   * Explains a marked item, or else a struck one from the scene in which it was last live.
   * @param {number} item
   */
  explain(item) {
    const struckAt = this.history.findLastIndex(
      ({ scene }, at) => at < this.at && !scene.struck?.includes(item),
    );
    const mark = this.marks().get(item);
    const level = mark?.name ?? this.history[struckAt + 1]?.by;
    const scene = this.history[mark ? this.at : struckAt]?.scene;
    return this.perform(async (signal) => {
      if (level) this.reason = { ...(await ask("why", { scene, level, item }, signal)), level };
    });
  }

  /** @param {-1 | 1} direction */
  travel(direction) {
    if (!this.history[this.at + direction]) return;
    this.at += direction;
    this.forget();
    this.refresh();
  }

  /**
   * Adds levels to the list, and chooses them.
   * @param {string} names
   * @param {boolean} chosen
   */
  addLevels(names, chosen = true) {
    return this.perform(async (signal) => {
      const added = await ask("levels", { names }, signal);
      const all = [...this.levels.map((level) => level.name), ...added].join(",");
      const free = MARKS.filter((mark) => !this.levels.some((level) => level.mark === mark));
      this.levels = (await ask("levels", { names: all }, signal)).map((name) => {
        const known = this.levels.find((level) => level.name === name);
        const mark = known?.mark ?? free.shift() ?? 0;
        return { name, mark, chosen: added.includes(name) ? chosen : Boolean(known?.chosen) };
      });
    });
  }

  /** @param {Level} level */
  dropLevel(level) {
    this.levels = this.levels.filter((other) => other !== level);
    if (this.applied === level.name) this.applied = this.levels[0]?.name ?? "";
    this.refresh();
  }

  /** Fetches whatever the settings call for and is missing. */
  refresh() {
    return this.perform(async () => {});
  }

  cancel() {
    this.work?.abort();
    this.work = null;
    this.unanswered().forEach((level) => this.peeks.set(level.name, "cancelled"));
    this.note = "Cancelled.";
    this.changed();
  }

  /** @private */
  unanswered() {
    return this.levels.filter(({ name, chosen }) => this.peeking && chosen && !this.peeks.has(name));
  }

  /** @private */
  forget() {
    this.peeks.clear();
    this.reason = this.probabilities = null;
  }

  /**
   * @private
   * @param {Shown & { by?: string }} shown
   */
  advance(shown) {
    this.history.splice(++this.at, Infinity, shown);
    this.forget();
  }

  /**
   * Drops the work in hand, runs `task`, and then brings the probabilities and peeks up to date.
   * @private
   * @param {(signal: AbortSignal) => Promise<void>} task
   */
  async perform(task) {
    this.work?.abort();
    const { signal } = (this.work = new AbortController());
    this.note = this.error = "";
    this.changed();
    try {
      await task(signal);
      const scene = this.shown?.scene;
      if (this.wantsProbabilities && !this.probabilities) {
        this.changed();
        this.probabilities = await ask("probabilities", { scene }, signal);
      }
      for (const { name } of this.unanswered()) {
        this.changed();
        const peek = await ask("peek", { scene, level: name }, signal).catch(messageOf);
        signal.throwIfAborted();
        this.peeks.set(name, peek);
      }
    } catch (error) {
      if (!signal.aborted) this.error = messageOf(error);
    }
    if (signal.aborted) return;
    this.work = null;
    this.changed();
  }
}
