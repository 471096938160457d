// An answer of the engine, with its progress and its failures.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Prose } from "./controls";
import type { Answers, Failure, Kind } from "./engine/protocol";
import type { Asked } from "./engine/useAnswer";
import type { Update } from "./state";
import { useText } from "./text";

export function Trouble({ error, update }: { error: Failure; update?: Update }) {
  const text = useText();
  return (
    <div class={`trouble ${error.kind}`} role="alert">
      <strong>{error.kind === "input" ? text.error : text.undecided}</strong>{" "}
      <Prose>{error.message.replace(/^undecided: /, "")}</Prose>
      {error.help && (
        <p>
          <Prose>{error.help}</Prose>
        </p>
      )}
      {error.hasConjecture && update && (
        <p>
          <button onClick={() => update({ guess: true }, "step")}>{text.showConjecture}</button>
        </p>
      )}
    </div>
  );
}

const REFRESH_MS = 250;

/** Quick work shows nothing, so that the page stays still. */
function Progress({ of: { kind, progress, stop } }: { of: Asked<Kind> }) {
  const text = useText();
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const started = performance.now();
    const timer = setInterval(() => setSeconds((performance.now() - started) / 1000), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  if (seconds < 1) return null;
  const { share = null, done = null, total = null, notice } = progress.current ?? {};
  const filled = done !== null && total ? done / total : null;
  // Other questions make ever larger tables, until the effort is spent.
  const fraction = kind === "table" ? (filled ?? share) : (share ?? filled);
  const facts = [
    text.working(Math.floor(seconds)),
    share !== null && text.effortSpent(Math.floor(100 * share)),
    done !== null && text.positionsDone(done.toLocaleString("en"), total?.toLocaleString("en")),
  ];
  return (
    <div class="progress">
      {/* A bar that has had a value cannot lose it. */}
      <progress key={fraction === null} aria-label={text.progress} {...(fraction !== null && { value: fraction })} />
      <button onClick={stop}>{text.stop}</button>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      {notice && <small>{notice}</small>}
    </div>
  );
}

interface ResultProps<K extends Kind> {
  of: Asked<K>;
  update: Update;
  children(answer: Answers[K]): ComponentChildren;
}

export function Result<K extends Kind>({ of, update, children }: ResultProps<K>) {
  const text = useText();
  if (of.status === "stopped") {
    return (
      <p class="row">
        {text.stopped} <button onClick={of.resume}>{text.resume}</button>
      </p>
    );
  }
  return (
    <>
      {of.status === "working" && <Progress key={of.request} of={of} />}
      <div class="result" aria-busy={of.status === "working"}>
        {of.reply?.error && <Trouble error={of.reply.error} update={update} />}
        {of.reply?.ok && children(of.reply.ok)}
      </div>
    </>
  );
}
