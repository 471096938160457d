// All that the page shows follows from this state, which lives in the address after the `#`.

import { useEffect, useRef, useState } from "preact/hooks";
import type { GameSpec } from "./engine/protocol";
import { languageOf, TEXTS } from "./text";

const DEFAULTS = {
  rules: "",
  /** A line `name=value` for each parameter that is given one. */
  params: "",
  misere: false,
  guess: false,
  position: "10",
  tab: "answer",
  lang: "",
  from: "",
  zoom: "0",
  outcomes: false,
  cell: "",
  formula: "",
  ofGrundy: false,
  language: "cpp",
  to: "",
  words: "",
  layout: "",
  testCount: false,
  heapCount: false,
  start: "",
  /** A line for each move of the match. */
  moves: "",
  computerFirst: false,
};

export type State = typeof DEFAULTS;
/** A change that is a `step` gets an entry in the history, so that Back undoes it. */
export type Update = (change: Partial<State>, how?: "step") => void;

export interface Props {
  state: State;
  update: Update;
}

/** The page opens on a game whose comment is in the reader's language. */
function defaults(lang: string): State {
  return { ...DEFAULTS, rules: `${TEXTS[languageOf(lang)].opening}\nparam S = {1, 3, 4}\nn -> n - k for k in S\n` };
}

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const fields = Object.entries(defaults(given.get("lang") ?? "")).map(([name, usual]) => {
    const value = given.get(name);
    return [name, value === null ? usual : typeof usual === "boolean" ? value === "true" : value];
  });
  return Object.fromEntries(fields) as State;
}

function written(state: State): string {
  const usual = defaults(state.lang);
  const changed = Object.entries(state).filter(([name, value]) => value !== usual[name as keyof State]);
  return `#${new URLSearchParams(changed.map(([name, value]) => [name, String(value)]))}`;
}

export function useAddress(): Props {
  const [state, setState] = useState(read);
  const latest = useRef(state);
  useEffect(() => {
    const follow = () => setState((latest.current = read()));
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  const update: Update = (change, how) => {
    setState((latest.current = { ...latest.current, ...change }));
    history[how === "step" ? "pushState" : "replaceState"](null, "", written(latest.current));
  };
  return { state, update };
}

/** Nothing of the earlier game is kept. */
export function withGame(state: State, rules: string, position: string): State {
  return { ...DEFAULTS, lang: state.lang, tab: state.tab, language: state.language, rules, position };
}

export function withLanguage(state: State, lang: string): State {
  return { ...state, lang, rules: state.rules === defaults(state.lang).rules ? defaults(lang).rules : state.rules };
}

export function lines(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

export function givenParams(state: State): Map<string, string> {
  return new Map(lines(state.params).map((line) => [line.split("=", 1)[0] ?? "", line.slice(line.indexOf("=") + 1)]));
}

export function gameOf(state: State): GameSpec {
  const params = [...givenParams(state)].filter(([, value]) => value.trim());
  return { rules: state.rules, params, misere: state.misere, guess: state.guess };
}
