import { Badge, Field, Switch } from "../controls";
import { useAnswer } from "../engine/useAnswer";
import { Result } from "../Result";
import { gameOf, type Props } from "../state";
import { useText } from "../text";
import { Cells } from "./Cells";
import { positionAt } from "./grid";
import { Why } from "./Why";

const WIDEST_ZOOM = 4;

function Explained({ state, update, cell }: Props & { cell: string }) {
  const why = useAnswer("why", { ...gameOf(state), cell });
  return (
    <Result of={why} update={update}>
      {(answer) => <Why answer={answer} />}
    </Result>
  );
}

export function TablePanel({ state, update }: Props) {
  const text = useText();
  const zoom = Math.min(Math.max(parseInt(state.zoom) || 0, 0), WIDEST_ZOOM);
  const asked = useAnswer("table", { ...gameOf(state), from: state.from.trim(), zoom, outcomes: state.outcomes });
  const zoomTo = (level: number) => update({ zoom: String(level), cell: "" });
  return (
    <>
      <div class="fields">
        <Field
          label={text.from}
          value={state.from}
          placeholder={asked.reply?.ok?.from}
          onChange={(from) => update({ from, cell: "" })}
        />
        <div class="row">
          <button disabled={zoom === 0} onClick={() => zoomTo(zoom - 1)}>
            {text.zoomIn}
          </button>
          <button disabled={zoom === WIDEST_ZOOM} onClick={() => zoomTo(zoom + 1)}>
            {text.zoomOut}
          </button>
        </div>
      </div>
      <Switch label={text.outcomesOnly} on={state.outcomes} onChange={(outcomes) => update({ outcomes })} />
      <Result of={asked} update={update}>
        {(table) => {
          const chosen = /^\d+$/.test(state.cell) && Number(state.cell) < table.cells.length ? Number(state.cell) : -1;
          return (
            <>
              <p class="help">
                <Badge of={table.evidence} /> {text.tableHelp}
              </p>
              <Cells table={table} chosen={chosen} choose={(at) => update({ cell: String(at) })} />
              {chosen >= 0 && <Explained state={state} update={update} cell={positionAt(table, chosen)} />}
            </>
          );
        }}
      </Result>
    </>
  );
}
