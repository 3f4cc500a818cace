/** @import { Change, Choosing, Dated, Level, Line, Move, Peek } from "./types.js" */
/** @import { Picture, Reason, Scene, Settings, Tool, View } from "./types.js" */
/** @import { Task } from "./queue.js" */
import { ask, messageOf } from "./api.js";
import { History } from "./history.js";
import { Queue } from "./queue.js";
import { Race } from "./race.js";

const MARKS = [0, 1, 2, 3, 4, 5, 6, 7];

/**
 * One view's board, history and levels. The user's actions wait their turn in one queue. Marks,
 * probabilities and trees are fetched in another, and give way when the board changes.
 */
export class Session {
  history = new History();
  /** @type {{ scene: Scene, picture: Picture, clash: Reason | null } | undefined} */
  shown;
  /** @type {Level[]} Weakest first. */
  levels = [];
  applied = "gac";
  peeking = false;
  wantsProbabilities = false;
  race = new Race();
  /** @type {Tool} What a click on the board does. */
  tool = "why";
  /** What is in the box for pasting. */
  draft = "";
  /** @type {Map<string, Dated<Peek>>} An answer stays in view until the next replaces it. */
  peeks = new Map();
  /** @type {Dated<(number | null)[]> | undefined} */
  probabilities;
  /** @type {(Reason & { scene: Scene }) | null} With the scene that it was found in. */
  reason = null;
  /** @type {Line | undefined} The line of the reason that is lit. */
  focus;
  note = "";
  error = "";
  actions = new Queue((error) => this.settle(error));
  chores = new Queue((error) => this.settle(error));

  /**
   * @param {View} view
   * @param {() => void} changed
   */
  constructor(view, changed) {
    this.view = view;
    this.changed = changed;
  }

  get isBusy() {
    return this.actions.length + this.chores.length > 0;
  }

  /** @returns {Settings} */
  get settings() {
    const { applied, peeking, wantsProbabilities } = this;
    const levels = this.levels.map(({ name, chosen, mark }) => ({ name, chosen, mark }));
    return { levels, applied, peeking, wantsProbabilities, race: this.race.settings };
  }

  /** @param {Pick<Settings, "levels"> & Partial<Settings>} settings */
  configure({ levels, applied = "gac", peeking = false, wantsProbabilities = false, race }) {
    return this.perform(async (signal) => {
      await this.setLevels(levels, signal);
      Object.assign(this, { applied, peeking, wantsProbabilities });
      this.race.settings = { ...this.race.settings, ...race };
    });
  }

  /** The weakest chosen level that strikes each item. */
  marks() {
    /** @type {Map<number, Level>} */
    const marks = new Map();
    for (const level of this.levels.filter((level) => this.peeking && level.chosen).reverse()) {
      const peek = this.peeks.get(level.name)?.answer;
      if (typeof peek === "object") peek.items.forEach((item) => marks.set(item, level));
    }
    return marks;
  }

  /** @param {Scene} scene */
  load(scene) {
    return this.perform((signal) => this.advance(scene, signal));
  }

  /** @param {Move} move */
  play(move) {
    return this.perform((signal) => this.advance([move], signal));
  }

  /** @param {"step" | "run"} action */
  apply(action) {
    const level = this.applied;
    return this.perform(async (signal) => {
      const { moves, status, reason } = await ask(action, { scene: this.shown?.scene, level }, signal);
      if (moves.length > 0) await this.advance(moves, signal);
      if (reason) this.tell(reason);
      if (status === "unknown") {
        this.note = `${level} ran out of time.`;
      } else if (status === "consistent" && !reason && !this.shown?.picture.outcome) {
        this.note = `Fixpoint: ${level} deduces nothing more.`;
      }
    });
  }

  /** @param {-1 | 0 | 1} direction */
  travel(direction) {
    return this.perform(async (signal) => {
      const scene = this.history.sceneAt(this.history.at + direction);
      if (!scene) return;
      await this.show(scene, signal);
      this.history.at += direction;
    });
  }

  /**
   * Explains whichever of these items is struck or marked.
   * @param {number[]} items
   */
  explain(...items) {
    const marks = this.marks();
    const marking = items.flatMap((item) => marks.get(item) ?? []);
    const names = [...marking, ...this.levels.filter(({ chosen }) => chosen)].map(({ name }) => name);
    return this.perform(async (signal) => {
      const reason = await ask("why", { scene: this.shown?.scene, items, names }, signal);
      this.tell({ ...reason, asked: items });
    });
  }

  /**
   * Opens a cell that is marked safe, and says why it was.
   * @param {number} cell
   * @param {number} item
   */
  openMarked(cell, item) {
    this.explain(item);
    return this.perform(async (signal) => {
      const { reason } = this;
      await this.advance([{ kind: "open", cell }], signal);
      this.tell(reason);
    });
  }

  /** @param {string} [level] Without one, the contradiction is the one in plain sight. */
  explainContradiction(level) {
    return this.perform(async (signal) => {
      const { scene, clash = null } = this.shown ?? {};
      this.tell(level ? await ask("contradiction", { scene, level }, signal) : clash);
    });
  }

  /**
   * Lights a line of the reason, and opens or closes its detail.
   * @param {Line} line
   */
  follow(line) {
    const { scene, level } = this.reason ?? {};
    line.isOpen = line !== this.focus || !line.isOpen;
    this.focus = line;
    return this.perform(async (signal) => {
      const { steps } = line;
      if (steps.length > 0) line.detail ??= await ask("detail", { scene, level, steps }, signal);
    });
  }

  /**
   * Adds levels to the list, and chooses them.
   * @param {string} names
   */
  addLevels(names) {
    return this.perform(async (signal) => {
      const added = (await ask("levels", { names }, signal)).map(({ name }) => name);
      const known = this.levels.map((old) => ({ ...old, chosen: old.chosen || added.includes(old.name) }));
      await this.setLevels([...known, ...added.map((name) => ({ name, chosen: true }))], signal);
    });
  }

  /** @param {Level} level */
  dropLevel(level) {
    this.levels = this.levels.filter((other) => other !== level);
    if (this.applied === level.name) this.applied = this.levels[0]?.name ?? "";
    this.refresh();
  }

  /** After a change of the settings, drops the fetch in hand and starts on what is missing now. */
  refresh() {
    this.chores.clear();
    this.settle();
  }

  cancel() {
    if (!this.isBusy) return;
    this.actions.clear();
    this.chores.clear();
    const cancelled = { scene: this.shown?.scene, answer: "cancelled" };
    for (const { name } of this.unanswered()) this.peeks.set(name, cancelled);
    if (this.probabilities?.scene !== cancelled.scene) this.probabilities = cancelled;
    this.race.cancel();
    this.note = "Cancelled.";
    this.changed();
  }

  /**
   * @private
   * @param {Choosing[]} wanted
   * @param {AbortSignal} signal
   */
  async setLevels(wanted, signal) {
    const names = wanted.map(({ name }) => name).join(",");
    const free = MARKS.filter((mark) => !wanted.some((level) => level.mark === mark));
    this.levels = (await ask("levels", { names }, signal)).map(({ name, summary }) => {
      const { chosen = true, mark = free.shift() ?? 0 } = wanted.find((l) => l.name === name) ?? {};
      return { name, summary, chosen, mark };
    });
  }

  /**
   * @private
   * @param {Reason | null} reason
   */
  tell(reason) {
    const scene = this.shown?.scene;
    const then = scene && { ...scene, moves: scene.moves.slice(0, reason?.moves) };
    this.reason = reason && then ? { ...reason, scene: then } : null;
    this.focus = reason?.lines[0];
    if (this.focus) this.focus.isOpen = true;
  }

  /**
   * @private
   * @param {Scene} scene
   * @param {AbortSignal} signal
   */
  async show(scene, signal) {
    const { picture, reason } = await ask("show", { scene }, signal);
    const boardOf = (/** @type {Scene | undefined} */ one) => JSON.stringify({ ...one, moves: [] });
    const isAnother = boardOf(scene) !== boardOf(this.shown?.scene);
    // A game's mines are laid at its first click, so marks say nothing of a game that starts again.
    if (isAnother || scene.moves.length === 0) {
      this.peeks.clear();
      this.probabilities = undefined;
    }
    if (isAnother && picture.view === "mines") this.tool = picture.isGame ? "open" : "why";
    this.chores.clear();
    this.shown = { scene, picture, clash: reason?.isContradiction ? reason : null };
    this.note = "";
    this.tell(reason);
  }

  /**
   * @private
   * @param {Change} change
   * @param {AbortSignal} signal
   */
  async advance(change, signal) {
    const now = this.shown?.scene;
    const next = Array.isArray(change) ? now && { ...now, moves: [...now.moves, ...change] } : change;
    if (!next) return;
    await this.show(next, signal);
    this.history.push(change);
  }

  /**
   * @private
   * @param {Task} task
   */
  perform(task) {
    this.note = this.error = "";
    const done = this.actions.push(task);
    this.changed();
    return done;
  }

  /** @private */
  unanswered() {
    const isStale = (/** @type {string} */ name) => this.peeks.get(name)?.scene !== this.shown?.scene;
    return this.levels.filter(({ name, chosen }) => this.peeking && chosen && isStale(name));
  }

  /**
   * The next thing to fetch, if anything is missing.
   * @private
   * @param {Scene} scene
   * @returns {Task | undefined}
   */
  chore(scene) {
    if (this.race.settings.isOpen) return this.race.chore(scene);
    if (this.wantsProbabilities && this.probabilities?.scene !== scene) {
      return async (signal) => {
        const answer = await ask("probabilities", { scene }, signal).catch(messageOf);
        if (!signal.aborted) this.probabilities = { scene, answer };
      };
    }
    const [level] = this.unanswered();
    if (!level) return undefined;
    return async (signal) => {
      const answer = await ask("peek", { scene, level: level.name }, signal).catch(messageOf);
      if (!signal.aborted) this.peeks.set(level.name, { scene, answer });
    };
  }

  /**
   * @private
   * @param {unknown} [error]
   */
  settle(error) {
    if (error !== undefined) this.error = messageOf(error);
    const chore = !this.isBusy && this.shown && this.chore(this.shown.scene);
    if (chore) this.chores.push(chore);
    this.changed();
  }
}
