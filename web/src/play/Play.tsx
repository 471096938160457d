// A match against the engine. Its moves are in the address, and the engine replays them.

import { useEffect, useRef, useState } from "preact/hooks";
import { Badge, Field, Prose, Switch } from "../controls";
import { ask, requestText } from "../engine/client";
import type { Answers, Failure } from "../engine/protocol";
import { useAnswer } from "../engine/useAnswer";
import { Result, Trouble } from "../Result";
import { gameOf, lines, type Props } from "../state";
import { useText } from "../text";
import { Board, hasTokens, helpFor, Tokens } from "./pieces";

/** Long enough to see what one's own move has left. */
const REPLY_PAUSE_MS = 500;

function Advice({ best }: { best: NonNullable<Answers["play"]["best"]> }) {
  const text = useText();
  return (
    <p class="hint">
      {best.outcome ? text.hints[best.outcome[0]] : text.guessed} <code>{best.text}</code>{" "}
      {best.outcome && <Badge of={best.outcome[1]} />}
    </p>
  );
}

export function PlayPanel({ state, update }: Props) {
  const text = useText();
  const { computerFirst } = state;
  const moves = lines(state.moves);
  // A position with huge numbers is good to solve, and bad to play.
  const position = state.start || (/\d{3}|\de\d|\^/.test(state.position) ? "" : state.position);
  const question = { ...gameOf(state), position, moves, computerFirst, hint: false };
  const turn = requestText("play", question);
  const [hinted, setHinted] = useState<string>();
  const [refusal, setRefusal] = useState<Failure>();
  const [unsure, setUnsure] = useState<Answers["play"]["best"]>();
  const [typed, setTyped] = useState("");
  const checking = useRef(new AbortController());
  const heading = useRef<HTMLParagraphElement>(null);
  const asked = useAnswer("play", { ...question, hint: hinted === turn });
  const current = asked.status === "done" ? asked.reply?.ok : undefined;
  const setMoves = (all: string[]) => update({ moves: all.join("\n") });
  const isYours = (at: number) => (at % 2 === 0) !== computerFirst;
  const yourLast = moves.findLastIndex((_, at) => isYours(at));

  useEffect(() => {
    setRefusal(undefined);
    return () => checking.current.abort();
  }, [turn]);

  useEffect(() => {
    const best = current?.yourTurn === false && current.best;
    if (!best) return;
    setUnsure(best.outcome && best.outcome[1] !== "conjectured" ? null : best);
    const timer = setTimeout(() => setMoves([...moves, best.text]), REPLY_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [current]);

  const attempt = async (readings: string[]) => {
    checking.current.abort();
    const { signal } = (checking.current = new AbortController());
    let failure: Failure | undefined;
    for (const reading of readings) {
      const { error } = await ask(
        requestText("play", { ...question, moves: [...moves, reading], check: true }),
        signal,
      );
      if (signal.aborted) return;
      if (!error) {
        // The button that was pressed is about to vanish, and the keyboard would lose its place.
        heading.current?.focus();
        setTyped("");
        return setMoves([...moves, reading]);
      }
      failure = error;
    }
    setRefusal(failure);
  };

  return (
    <>
      <Field
        label={text.start}
        value={state.start}
        placeholder={asked.reply?.ok?.start.join(" ")}
        onChange={(start) => update({ start, moves: "" })}
      />
      <Switch
        label={text.computerFirst}
        on={computerFirst}
        onChange={(computerFirst) => update({ computerFirst, moves: "" })}
      />
      <p class="row">
        <button disabled={!current?.yourTurn || current.youWon !== null} onClick={() => setHinted(turn)}>
          {text.hint}
        </button>
        <button disabled={yourLast < 0} onClick={() => setMoves(moves.slice(0, yourLast))}>
          {text.undo}
        </button>
        <button disabled={moves.length === 0} onClick={() => setMoves([])}>
          {text.restart}
        </button>
      </p>
      <Result of={asked} update={update}>
        {({ components, yourTurn, youWon, remark, best }) => (
          <>
            <p class="verdict" role="status" tabIndex={-1} ref={heading}>
              <strong>
                {youWon === null ? (yourTurn ? text.yourTurn : text.myTurn) : youWon ? text.youWon : text.youLost}
              </strong>
            </p>
            {remark && (
              <p class="remark">
                <Prose>{remark}</Prose>
              </p>
            )}
            {yourTurn && best && <Advice best={best} />}
            {refusal && <Trouble error={refusal} />}
            <fieldset disabled={!current || !yourTurn || youWon !== null}>
              {components.map((component, at) => {
                const Pieces = component.board ? Board : hasTokens(component) ? Tokens : undefined;
                const help = at === 0 && helpFor(component);
                const numbered = (move: string) => (components.length > 1 ? `${at + 1}: ${move}` : move);
                return (
                  <div key={`${at} ${component.text} ${moves.length}`} class="component">
                    <p>
                      {components.length > 1 && text.part(at + 1)} <code>{component.text}</code>{" "}
                      {help && <span class="help">{text[help]}</span>}
                    </p>
                    {Pieces && <Pieces component={component} attempt={(readings) => attempt(readings.map(numbered))} />}
                    <details open={!Pieces || (Pieces === Tokens && components.length === 1)}>
                      <summary>{text.allMoves}</summary>
                      <div class="row moves">
                        {component.moves.map((move) => (
                          <button key={move} onClick={() => attempt([move])}>
                            {move}
                          </button>
                        ))}
                        {!component.complete && <span class="help">{text.notAll}</span>}
                      </div>
                    </details>
                  </div>
                );
              })}
              <form
                class="fields"
                onSubmit={(event) => {
                  event.preventDefault();
                  if (typed.trim()) void attempt([typed.trim()]);
                }}
              >
                <Field label={text.typedMove} value={typed} placeholder={components[0]?.moves[0]} onChange={setTyped} />
                <button>{text.playMove}</button>
              </form>
            </fieldset>
          </>
        )}
      </Result>
      <ol class="log" aria-live="polite">
        {moves.map((move, at) => (
          <li key={at}>
            {isYours(at) ? text.you : text.computer}: <code>{move}</code>{" "}
            {!isYours(at) &&
              unsure?.text === move &&
              (unsure.outcome ? <Badge of="conjectured" /> : `(${text.undecided})`)}
          </li>
        ))}
      </ol>
    </>
  );
}
