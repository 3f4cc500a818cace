// The shapes that the server sends.

export type View = "sudoku" | "mines" | "network";

export type Move =
  | { kind: "deduce"; level: string; items: number[] }
  | { kind: "place" | "strike"; item: number }
  | { kind: "open" | "flag"; cell: number }
  | { kind: "model"; name: string };

/** A puzzle or a network as text, with the moves made on it. */
export interface Scene {
  view: View;
  text: string;
  index?: number;
  model?: string | null;
  seed?: number | null;
  trustFlags?: boolean;
  dot?: string | null;
  moves: Move[];
}

interface Board {
  caption: string;
  outcome: "Solved" | "Won" | "Lost" | null;
  /** How many puzzles the scene's text holds. */
  count: number;
}

export interface SudokuPicture extends Board {
  view: "sudoku";
  model: string;
  boxWidth: number;
  boxHeight: number;
  symbols: string[];
  cells: {
    name: string;
    /** A digit's item is this plus the digit. */
    firstItem: number;
    given: boolean;
    placed: boolean;
    candidates: { digit: number; struck: boolean }[];
  }[];
}

export interface MinesPicture extends Board {
  view: "mines";
  width: number;
  isGame: boolean;
  /** A tile is a digit, or hidden, flag, safe, mine or exploded. */
  cells: { name: string; tile: string; safeItem: number; mineItem: number; deduced: number | null }[];
}

/** A value or a tuple. */
export interface Entry {
  item: number;
  struck: boolean;
  cells: string[];
}

export interface NetworkPicture extends Board {
  view: "network";
  variables: { name: string; values: Entry[] }[];
  tables: { name: string; formula: string | null; columns: string[]; rows: Entry[] }[];
}

export type Picture = SudokuPicture | MinesPicture | NetworkPicture;

export type Status = "consistent" | "wipeout" | "unknown";

export interface Peek {
  status: Status;
  items: number[];
  tally: [number, number];
  seconds: number;
}

export interface Reason {
  level: string | null;
  moves: number;
  isContradiction: boolean;
  items: number[];
  lines: Line[];
  /** Added by the page: the items that a click asked about. */
  asked?: number[];
}

export interface Line {
  lead: string;
  sentence: string;
  items: number[];
  spots: number[][];
  culprits: number[];
  steps: number[];
  detail: Detail | null;
  /** Added by the page. */
  isOpen?: boolean;
}

export interface Detail {
  summary: string;
  culprits: number[];
  supports: Supports | null;
  trial: Line[];
  earlier: Line[];
  earlierCount: number;
  /** Added by the page. */
  isUnfolded?: boolean;
}

export interface Supports {
  columns: string[];
  rows: string[][];
  more: number;
}

export interface Choice {
  var: number;
  value: number;
  isDecision: boolean;
}

/** A node of a search tree. */
export interface Fork {
  parent: number | null;
  choice: Choice | null;
  label: string;
  end: "failure" | "solution" | null;
}

export interface Tree {
  nodes: Fork[];
  nodeCount: number;
  failures: number;
  solutions: number;
  isFinished: boolean;
  seconds: number;
}

export interface Visit {
  picture: Picture;
  items: number[];
  failure: Line | null;
}

export interface Progress {
  moves: Move[];
  status: Status;
  reason: Reason | null;
}

export interface Start {
  opening: Scene | null;
  examples: { title: string; scene: Scene }[];
  models: string[];
  /** The name and the meaning of each. */
  orders: [string, string][];
  timeLimit: number;
}

export interface Answers {
  start: Start;
  levels: { name: string; summary: string }[];
  show: { picture: Picture; reason: Reason | null };
  probabilities: (number | null)[];
  peek: Peek;
  step: Progress;
  run: Progress;
  why: Reason;
  contradiction: Reason;
  detail: Detail;
  tree: Tree;
  visit: Visit;
}

// The shapes that the page keeps, in the browser and in the address.

/** A new board, or the moves of one action. */
export type Change = Scene | Move[];

export interface Choosing {
  name: string;
  chosen: boolean;
  /** Which of the eight shapes and colours stands for it. */
  mark?: number;
}

export interface RaceSettings {
  isOpen: boolean;
  levels: string[];
  order: string;
  all: boolean;
}

export interface Settings {
  levels: Choosing[];
  applied: string;
  peeking: boolean;
  wantsProbabilities: boolean;
  race: RaceSettings;
}

export interface Link {
  scene: Scene;
  settings: Settings;
}

export interface Kept {
  view: View;
  /** The last that the page wrote. What is stored is never older. */
  address: string;
  sessions: Partial<Record<View, { changes: Change[]; at: number; settings: Settings; draft: string }>>;
}

// The shapes that the page's modules share.

export interface Level extends Required<Choosing> {
  summary: string;
}

/** An answer or why there is none, with the scene that it is about. */
export interface Dated<Answer> {
  scene: Scene | undefined;
  answer: Answer | string;
}

export type Tool = "why" | "place" | "strike" | "open" | "flag";

/** What is drawn over a picture, and what its parts do when clicked. */
export interface Overlay {
  /** The weakest chosen level that strikes each item. */
  marks: Map<number, Level>;
  /** The items being explained. */
  selected: Set<number>;
  /** Those of them that a click asked about. */
  asked: Set<number>;
  /** Those of them that must show even in a cell that is filled. */
  unfolded: Set<number>;
  /** How many of the explanation's constraints cover each cell or table. */
  lit: Map<number, number>;
  /** The cells or domains at the heart of it. */
  culprits: Set<number>;
  probabilities: (number | null)[] | null;
  tool: Tool;
  explain(...items: number[]): void;
  play(move: Move): void;
  openMarked(cell: number, item: number): void;
}
