// The editor, with the game's parameters and the reference of the language.

import { useMemo } from "preact/hooks";
import { Field, Prose, Switch } from "../controls";
import type { Answers } from "../engine/protocol";
import type { Asked } from "../engine/useAnswer";
import { Trouble } from "../Result";
import { givenParams, type Props, type State } from "../state";
import { useText } from "../text";
import { Editor } from "./Editor";
import { KEYWORDS } from "./language";
import { Reference } from "./Reference";

interface RulesProps extends Props {
  described: Asked<"describe">;
  builtins: Answers["reference"]["builtins"] | undefined;
}

export function Rules({ state, update, described, builtins }: RulesProps) {
  const text = useText();
  const game = described.reply?.ok;
  const error = described.reply?.error;
  const given = givenParams(state);
  // A match and a chosen cell belong to the game as it was.
  const change = (fields: Partial<State>) => update({ ...fields, moves: "", cell: "" });
  const setParam = (name: string, value: string) =>
    change({
      params: [...new Map(given).set(name, value)]
        .filter(([, it]) => it)
        .map((pair) => pair.join("="))
        .join("\n"),
    });
  const completions = useMemo(
    () => [
      ...(builtins ?? []).map(([label, detail]) => ({ label, detail })),
      ...[...KEYWORDS, ...(game?.params.map(([name]) => name) ?? []), ...(game?.coordinates ?? [])].map((label) => ({
        label,
      })),
    ],
    [builtins, game],
  );
  return (
    <section class="rules">
      <h2 id="rules-title">{text.rules}</h2>
      <Editor
        rules={state.rules}
        onChange={(rules) => change({ rules })}
        completions={completions}
        error={described.status === "done" ? error : undefined}
      />
      {error ? (
        <Trouble error={error} />
      ) : (
        <p class="help">
          <Prose>{text.rulesHelp}</Prose>
        </p>
      )}
      <div class="fields">
        {game?.params.map(([name, usual]) => (
          <Field
            key={name}
            label={`${text.parameter} ${name}`}
            placeholder={usual}
            value={given.get(name) ?? ""}
            onChange={(value) => setParam(name, value)}
          />
        ))}
      </div>
      <Switch
        label={text.misere}
        on={state.misere || !!game?.misere}
        disabled={game?.misere}
        onChange={(misere) => change({ misere })}
      />
      <Switch label={text.guess} on={state.guess} onChange={(guess) => update({ guess })} />
      <Reference builtins={builtins ?? []} />
    </section>
  );
}
