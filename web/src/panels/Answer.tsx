import { Badge, Field } from "../controls";
import type { Law } from "../engine/protocol";
import { useAnswer } from "../engine/useAnswer";
import { Result, Trouble } from "../Result";
import { gameOf, type Props } from "../state";
import { useText } from "../text";
import { Why } from "./Why";

function Statement({ title, law }: { title: string; law: Law }) {
  const text = useText();
  return (
    <div class={`law ${law.evidence}`}>
      <h3>
        {title} <Badge of={law.evidence} />
      </h3>
      <p>
        <code>{law.text}</code>
      </p>
      <details>
        <summary>{law.evidence === "conjectured" ? text.grounds : text.proof}</summary>
        {law.reasoning.map((step) => (
          <p key={step}>{step}</p>
        ))}
      </details>
    </div>
  );
}

export function AnswerPanel({ state, update }: Props) {
  const text = useText();
  const why = useAnswer("why", { ...gameOf(state), position: state.position });
  const laws = useAnswer("analyze", gameOf(state));
  const setPosition = (position: string) => update(state.start ? { position } : { position, moves: "" });
  const isMisfit = why.status === "done" && why.reply?.error?.kind === "input" && state.position.trim() !== "";
  return (
    <>
      <Field
        label={text.position}
        help={text.positionHelp}
        value={state.position}
        placeholder={why.reply?.ok?.sum.join(" ")}
        onChange={setPosition}
      />
      <section id="why">
        <Result of={why} update={update}>
          {(answer) => <Why answer={answer} />}
        </Result>
        {isMisfit && (
          <p>
            <button onClick={() => setPosition("")}>{text.pickPosition}</button>
          </p>
        )}
      </section>
      <section id="laws">
        <h2>{text.law}</h2>
        <Result of={laws} update={update}>
          {({ outcomes, grundy, undecided }) => (
            <>
              {outcomes && <Statement title={text.outcomeLaw} law={outcomes} />}
              {grundy && <Statement title={text.grundyLaw} law={grundy} />}
              {undecided && <Trouble error={{ kind: "undecided", message: undecided }} />}
            </>
          )}
        </Result>
      </section>
    </>
  );
}
