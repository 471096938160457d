// The engine's size, the time to the first answer, and the processor time of `analyze` against the program's.
// SPRAGUE names the program, EFFORT the seconds of counted work for each game, and GAMES a pattern of their names.

import { execFileSync } from "node:child_process";
import { test, type Browser } from "@playwright/test";
import { browserEngine, compressedBytes, gallery } from "./engine";

const { SPRAGUE = "../target/release/sprague", EFFORT = "1", GAMES = "" } = process.env;
const LOADS = 5;
/** The system counts processor time in steps of 10 ms, so shorter runs have no ratio of their own. */
const LEAST_SECONDS = 0.1;

async function firstAnswerMs(browser: Browser): Promise<number> {
  // A new context has nothing in its caches.
  const page = await browser.newPage();
  await page.goto("/", { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector(".verdict") && performance.now());
  return shown
    .jsonValue()
    .then(Number)
    .finally(() => page.close());
}

function nativeSeconds(rules: string): number {
  // The status 3 is for a question that stays undecided.
  const script = `TIMEFORMAT="%U %S"; { time "$@" >/dev/null 2>&1; } 2>&1 || [ $? = 3 ]`;
  const call = [SPRAGUE, "analyze", "--threads", "1", "--effort", EFFORT, "--", rules];
  const [user, system] = execFileSync("bash", ["-c", script, "time", ...call], { encoding: "utf8" }).split(" ");
  return Number(user) + Number(system);
}

test("the figures of the playground", async ({ browser, page }) => {
  test.setTimeout(0);
  const loads = [];
  for (let load = 0; load < LOADS; load++) loads.push(Math.round(await firstAnswerMs(browser)));
  loads.sort((a, b) => a - b);

  const [ask, system] = [await browserEngine(page), await browser.newBrowserCDPSession()];
  // This counts the threads that compile the engine too.
  const browserSeconds = async () => {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    return new Map(processInfo.filter((it) => it.type === "renderer").map((it) => [it.id, it.cpuTime]));
  };
  const rows: { name: string; wasm: number; native: number }[] = [];
  for (const { name, rules } of (await gallery(ask)).filter((it) => new RegExp(GAMES).test(it.name))) {
    const before = await browserSeconds();
    await ask({ kind: "analyze", rules, effort: Math.round(1000 * Number(EFFORT)) });
    const wasm = [...(await browserSeconds())].reduce((sum, [id, now]) => sum + now - (before.get(id) ?? 0), 0);
    rows.push({ name, wasm, native: nativeSeconds(rules) });
  }

  const together = (name: string, some: typeof rows) => ({
    name: `${name} (${some.length})`,
    wasm: some.reduce((sum, row) => sum + row.wasm, 0),
    native: some.reduce((sum, row) => sum + row.native, 0),
  });
  const [long, short] = [true, false].map((is) => rows.filter((row) => row.native >= LEAST_SECONDS === is));
  const lines = [...(long ?? []), together("The quick games", short ?? []), together("**All**", rows)].map(
    ({ name, wasm, native }) =>
      `| ${name} | ${native.toFixed(2)} | ${wasm.toFixed(2)} | ${(wasm / native).toFixed(1)} |`,
  );
  console.log(`Chromium ${browser.version()}. The engine has ${(compressedBytes() / 1e6).toFixed(2)} MB with gzip.`);
  console.log(`The first answer shows after ${loads[LOADS >> 1]} ms, the median of ${loads.join(", ")}.\n`);
  console.log(
    `| \`analyze --effort ${EFFORT}\` | Program, s | Browser, s | Ratio |\n|---|--:|--:|--:|\n${lines.join("\n")}`,
  );
});
