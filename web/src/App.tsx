import { useEffect } from "preact/hooks";
import { Badge } from "./controls";
import { Rules } from "./editor/Rules";
import { useAnswer } from "./engine/useAnswer";
import { Gallery } from "./Gallery";
import { AnswerPanel } from "./panels/Answer";
import { ExportPanel } from "./panels/Export";
import { FormulaPanel } from "./panels/Formula";
import { TablePanel } from "./panels/Table";
import { PlayPanel } from "./play/Play";
import { useAddress, withLanguage } from "./state";
import { languageOf, TextContext, TEXTS } from "./text";

const PANELS = { answer: AnswerPanel, table: TablePanel, formula: FormulaPanel, export: ExportPanel, play: PlayPanel };
const TABS = Object.keys(PANELS) as (keyof typeof PANELS)[];

export function App() {
  const props = useAddress();
  const { state, update } = props;
  const language = languageOf(state.lang);
  const text = TEXTS[language];
  const reference = useAnswer("reference", {}).reply?.ok;
  const described = useAnswer("describe", { rules: state.rules });
  const tab = TABS.find((it) => it === state.tab) ?? "answer";
  const Panel = PANELS[tab];
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return (
    <TextContext.Provider value={text}>
      <header>
        <h1>sprague</h1>
        <p>{text.tagline}</p>
        <Gallery {...props} games={reference?.games ?? []} />
        <button onClick={() => update(withLanguage(state, language === "en" ? "zh" : "en"))}>
          {text.otherLanguage}
        </button>
      </header>
      <main>
        <Rules {...props} described={described} builtins={reference?.builtins} />
        <section class="results" aria-label={text.results}>
          <nav>
            {TABS.map((it) => (
              <button key={it} aria-current={it === tab} onClick={() => it !== tab && update({ tab: it }, "step")}>
                {text.tabs[it]}
              </button>
            ))}
          </nav>
          {described.reply?.error ? (
            <p class="help">{text.mendRules}</p>
          ) : (
            <Panel {...props} coordinates={described.reply?.ok?.coordinates ?? []} />
          )}
        </section>
      </main>
      <footer>
        {(["computed", "proved", "conjectured"] as const).map((kind) => (
          <span key={kind}>
            <Badge of={kind} /> {text.evidenceHelp[kind]}
          </span>
        ))}
        <p>{text.privacy}</p>
      </footer>
    </TextContext.Provider>
  );
}
