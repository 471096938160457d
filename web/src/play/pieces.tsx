// Clicks become the text of a move. Whether that is legal is for the engine to say.

import { useState } from "preact/hooks";
import type { Component } from "../engine/protocol";
import { useText } from "../text";

const MOST_TOKENS = 40;
const MOST_ROWS = 8;

interface PiecesProps {
  component: Component;
  /** Makes the first of these moves that is legal. */
  attempt(readings: string[]): void;
}

export function hasTokens({ numbers }: Component): boolean {
  return (
    numbers.length <= MOST_ROWS && numbers.some(Number) && numbers.every((number) => Number(number) <= MOST_TOKENS)
  );
}

export function helpFor(component: Component): "dominoHelp" | "biteHelp" | "tokensHelp" | undefined {
  if (component.board) return /[.#]/.test(component.board.join("")) ? "dominoHelp" : "biteHelp";
  return hasTokens(component) ? "tokensHelp" : undefined;
}

export function Tokens({ component, attempt }: PiecesProps) {
  const text = useText();
  const [rows, setRows] = useState(() => component.numbers.map((number) => Array<boolean>(Number(number)).fill(false)));
  const toggle = (row: number, at: number) =>
    setRows(rows.map((marks, it) => (it === row ? marks.with(at, !marks[at]) : marks)));
  const take = () => {
    const left = rows.map((marks) => marks.filter((mark) => !mark).length).join(",");
    // A gap in a heap may split it, as in Kayles, or just make it smaller, as in Nim.
    const runs = (rows[0] ?? [])
      .map((mark) => (mark ? " " : "o"))
      .join("")
      .split(" ")
      .filter(Boolean);
    attempt(component.isHeap ? [runs.map((run) => run.length).join(" + ") || "nothing", left] : [left]);
  };
  return (
    <>
      {rows.map((marks, row) => (
        <div key={row} class="tokens">
          {marks.map((mark, at) => (
            <button
              key={at}
              aria-pressed={mark}
              aria-label={text.token(row + 1, at + 1)}
              onClick={() => toggle(row, at)}
            >
              {mark && "×"}
            </button>
          ))}
        </div>
      ))}
      <button disabled={!rows.flat().includes(true)} onClick={take}>
        {text.take}
      </button>
    </>
  );
}

export function Board({ component, attempt }: PiecesProps) {
  const text = useText();
  const [first, setFirst] = useState<string>();
  const click = (sign: string, cell: string) => {
    if (sign !== ".") attempt([`eat ${cell}`]);
    else if (first && first !== cell) attempt([`cover ${first} ${cell}`]);
    setFirst(sign === "." && !first ? cell : undefined);
  };
  return (
    <div class="board">
      {component.board?.map((signs, row) => (
        <div key={row}>
          {[...signs].map((sign, column) => {
            const cell = `r${row + 1}c${column + 1}`;
            return (
              <button
                key={cell}
                class={sign === "#" ? "covered" : ""}
                disabled={sign === "#"}
                aria-pressed={first === cell}
                aria-label={text.cell(row + 1, column + 1)}
                onClick={() => click(sign, cell)}
              >
                {sign === "X" && "☠"}
              </button>
            );
          })}
        </div>
      ))}
    </div>
  );
}
