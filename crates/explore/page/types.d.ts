// The shapes that the server sends.

export type View = "sudoku" | "mines" | "network";

/** The page makes new scenes from text, and otherwise hands them back as they came. */
export interface Scene {
  view: View;
  text: string;
  model?: string;
  seed?: number | null;
  trustFlags?: boolean;
  struck?: number[];
}

export interface Candidate {
  item: number;
  digit: number;
  label: string;
  struck: boolean;
}

export interface SudokuPicture {
  view: "sudoku";
  caption: string;
  boxWidth: number;
  boxHeight: number;
  cells: { name: string; given: boolean; candidates: Candidate[] }[];
}

export interface MinesPicture {
  view: "mines";
  caption: string;
  width: number;
  playable: boolean;
  /** A tile is a digit, or hidden, flag, safe, mine or exploded. */
  cells: { name: string; tile: string; safeItem: number; mineItem: number }[];
}

/** A value or a tuple. */
export interface Entry {
  item: number;
  struck: boolean;
  cells: string[];
}

export interface NetworkPicture {
  view: "network";
  caption: string;
  variables: { name: string; values: Entry[] }[];
  tables: { name: string; columns: string[]; rows: Entry[] }[];
}

export interface Shown {
  scene: Scene;
  picture: SudokuPicture | MinesPicture | NetworkPicture;
}

export type Status = "consistent" | "wipeout" | "unknown";

export interface Peek {
  status: Status;
  items: number[];
  tally: [number, number];
  seconds: number;
}

export interface Reason {
  items: number[];
  sentences: string[];
  spots: number[][];
  indirect: string[];
  earlier: string[];
  earlierCount: number;
}

export interface Move {
  scene: Scene | null;
  status: Status;
  reason: Reason | null;
}

export interface Start {
  opening: Scene | null;
  examples: { title: string; scene: Scene }[];
  models: string[];
  timeLimit: number;
}

export interface Answers {
  start: Start;
  levels: string[];
  show: Shown;
  open: Shown;
  flag: Shown;
  probabilities: (number | null)[];
  peek: Peek;
  step: Move;
  run: Move;
  why: Reason;
  cancel: boolean;
}

// The shapes that the page's modules share.

export interface Level {
  name: string;
  chosen: boolean;
  /** Which of the eight shapes and colours stands for it. */
  mark: number;
}

/** What is drawn over a picture, and what its parts do when clicked. */
export interface Overlay {
  /** The weakest chosen level that strikes each item. */
  marks: Map<number, Level>;
  /** The items being explained. */
  selected: Set<number>;
  /** How many of the explanation's constraints cover each cell or table. */
  lit: Map<number, number>;
  probabilities: (number | null)[] | null;
  explain(item: number): void;
  play(action: "open" | "flag", cell: number): void;
}
