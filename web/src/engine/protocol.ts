// The requests and answers of web/engine. Integers of games are text, so they stay exact.

export type Evidence = "computed" | "proved" | "conjectured";
export type Outcome = "win" | "lose" | "draw";

export interface GameSpec {
  rules: string;
  params?: [string, string][];
  misere?: boolean;
  guess?: boolean;
  effort?: number;
}

export interface Requests {
  reference: object;
  describe: GameSpec;
  analyze: GameSpec;
  why: GameSpec & { position?: string; cell?: string };
  table: GameSpec & { from: string; zoom: number; outcomes: boolean };
  prove: GameSpec & { formula: string; outcomes: boolean };
  export: GameSpec & {
    language: string;
    to: string;
    words: string;
    layout: string;
    testCount: boolean;
    heapCount: boolean;
  };
  play: GameSpec & { position: string; moves: string[]; computerFirst: boolean; hint: boolean; check?: boolean };
}

export interface Answers {
  reference: { games: NamedGame[]; builtins: [name: string, usage: string][] };
  describe: { params: [name: string, value: string][]; coordinates: string[]; misere: boolean };
  analyze: { outcomes: Law | null; grundy: Law | null; undecided: string | null };
  why: {
    sum: string[];
    outcome: Outcome;
    evidence: Evidence;
    grundy: [string, Evidence] | null;
    moves: Step[];
    moveCount: string | null;
    components: Choices[];
    whyEvidence: Evidence;
    theorems: string[];
    text: string;
  };
  table: {
    from: string;
    sides: number[];
    boards: boolean;
    positions: string[] | null;
    cells: string[];
    evidence: Evidence;
  };
  prove: { verdict: "proved" | "conjectured" | "refuted"; text: string };
  export: { source: string; evidence: Evidence; notes: string[] };
  play: {
    start: string[];
    components: Component[];
    yourTurn: boolean;
    youWon: boolean | null;
    remark: string | null;
    best: { text: string; outcome: [Outcome, Evidence] | null } | null;
  };
}

export interface NamedGame {
  name: string;
  description: string;
  theory: string;
  example: string;
  rules: string;
}

export interface Law {
  text: string;
  evidence: Evidence;
  reasoning: string[];
}

export interface Step {
  from: string;
  to: string[];
}

export interface Choices {
  position: string;
  grundy: string | null;
  options: { to: string[]; grundy: string | null; outcome: Outcome; reply: Step | null }[];
  complete: boolean;
}

export interface Component {
  text: string;
  isHeap: boolean;
  numbers: string[];
  board: string[] | null;
  moves: string[];
  complete: boolean;
}

export interface Failure {
  kind: "input" | "undecided";
  message: string;
  help?: string | null;
  /** In the rules, in UTF-16 units. */
  place?: [number, number] | null;
  hasConjecture?: boolean;
}

export type Kind = keyof Requests;
export type Reply<K extends Kind> = { ok: Answers[K]; error?: undefined } | { ok?: undefined; error: Failure };

export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
}

export interface Progress {
  /** Of the effort at which the engine gives up, if there is one. */
  share: number | null;
  /** The positions of the table or search under way. */
  done: number | null;
  total: number | null;
  notice: string | null;
}

/** Any number of reports come before the answer. */
export type FromWorker = { progress: Progress } | Answered;

export interface Answered {
  answer: string;
  /** The worker has crashed, or holds much memory, which WebAssembly cannot give back. */
  isSpent: boolean;
}
