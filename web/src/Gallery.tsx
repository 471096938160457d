// The catalogue and the contest problems, to start from.

import { useRef, useState } from "preact/hooks";
import { Field, Prose } from "./controls";
import type { NamedGame } from "./engine/protocol";
import { withGame, type Props } from "./state";
import { useText } from "./text";
import type { Text } from "./text/en";

interface Example {
  name: string;
  description: string;
  rules: string;
  position: string;
}

const FILES = import.meta.glob<string>("../../examples/*.game", { query: "?raw", import: "default", eager: true });

/** A file's first comment names the problem, and goes on to describe it. */
const CONTEST = Object.values(FILES).map((rules): Example => {
  const comment = (/^(#.*\n)+/.exec(rules)?.[0] ?? "").replace(/^# ?/gm, "");
  const [name = "", ...rest] = comment.split(/(?<=\.)\s/);
  return { name: name.replace(/\.$/, ""), description: rest.join(" "), rules, position: "" };
});

function named({ name, description, rules, example }: NamedGame, text: Text): Example {
  return {
    name: [text.gameNames[name], name].filter(Boolean).join(" "),
    description,
    rules: rules === name ? name : `# ${description}\n${rules}`,
    position: example,
  };
}

export function Gallery({ state, update, games }: Props & { games: NamedGame[] }) {
  const text = useText();
  const dialog = useRef<HTMLDialogElement>(null);
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const matches = (it: Example) => words.every((word) => `${it.name} ${it.description}`.toLowerCase().includes(word));
  const groups = [
    { title: text.catalogue, examples: games.map((game) => named(game, text)).filter(matches) },
    { title: text.contest, examples: CONTEST.filter(matches) },
  ].filter((group) => group.examples.length > 0);
  const open = ({ rules, position }: Example) => {
    update(withGame(state, rules, position), "step");
    dialog.current?.close();
  };
  return (
    <>
      <button class="primary" onClick={() => dialog.current?.showModal()}>
        {text.examples}
      </button>
      <dialog ref={dialog} closedby="any" aria-label={text.examples}>
        <div class="fields">
          <Field label={text.search} value={search} onChange={setSearch} />
          <button onClick={() => dialog.current?.close()}>{text.close}</button>
        </div>
        {groups.length === 0 && <p>{text.noMatch}</p>}
        {groups.map(({ title, examples }) => (
          <section key={title}>
            <h2>{title}</h2>
            <div class="cards">
              {examples.map((example) => (
                <button key={example.rules} onClick={() => open(example)}>
                  <strong>{example.name}</strong>{" "}
                  <small>
                    <Prose>{example.description}</Prose>
                  </small>
                </button>
              ))}
            </div>
          </section>
        ))}
      </dialog>
    </>
  );
}
