// The rule language on one screen.

import { useState } from "preact/hooks";
import type { Answers } from "../engine/protocol";
import { useText } from "../text";

/** The texts explain these, in this order. */
const SYNTAX = [
  "n -> n - k for k in 1..3",
  "n -> n / 2 if n % 2 == 0",
  "(a, b) -> (a - 1, b + 1)",
  "n -> split(i, n - i) for i in 1..n-1",
  "xs: list -> remove(xs, i) for i in 0..len(xs)-1",
  "(0, b) -> end",
  "param k = 3",
  "def half(x) = x / 2",
  "start n -> (n, n - 1)",
  "+ - * / % ** xor and or not",
  "kayles, 0.77, sub:3,5",
];

export function Reference({ builtins }: Pick<Answers["reference"], "builtins">) {
  const text = useText();
  const [picked, setPicked] = useState<string>();
  return (
    <details class="reference">
      <summary>{text.reference}</summary>
      <dl>
        {SYNTAX.map((code, at) => (
          <div key={code}>
            <dt>
              <code>{code}</code>
            </dt>
            <dd>{text.syntax[at]}</dd>
          </div>
        ))}
      </dl>
      <p class="help">{text.functions}</p>
      <p class="functions">
        {builtins.map(([name, usage]) => (
          <button key={name} title={usage} aria-pressed={usage === picked} onClick={() => setPicked(usage)}>
            <code>{name}</code>
          </button>
        ))}
      </p>
      <p aria-live="polite">{picked && <code>{picked}</code>}</p>
    </details>
  );
}
