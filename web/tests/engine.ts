// The built engine, asked in its own worker in the browser or natively, and the games of the gallery.

import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import type { Answered, Answers, FromWorker, ToWorker } from "../src/engine/protocol";

const NATIVE = process.env.NATIVE ?? "../target/debug/examples/native";

function asset(pattern: RegExp): string {
  return `assets/${readdirSync("dist/assets").find((name) => pattern.test(name))}`;
}

export function compressedBytes(): number {
  return gzipSync(readFileSync(`dist/${asset(/\.wasm$/)}`)).length;
}

export type Ask = (request: object) => Promise<unknown>;

/** Like the playground, it compiles the engine once, and keeps a worker until that is spent. */
export async function browserEngine(page: Page): Promise<Ask> {
  // Any file of the site will do that does not start the playground.
  await page.goto(asset(/\.css$/));
  const addresses = { wasm: `/${asset(/\.wasm$/)}`, script: `/${asset(/^worker/)}` };
  const engine = await page.evaluateHandle(async ({ wasm, script }) => {
    const module = await WebAssembly.compileStreaming(fetch(wasm));
    let worker: Worker | undefined;
    return async (request: string) => {
      const asked = (worker ??= new Worker(script, { type: "module" }));
      const { answer, isSpent } = await new Promise<Answered>((resolve) => {
        asked.onmessage = ({ data }: MessageEvent<FromWorker>) => "answer" in data && resolve(data);
        asked.postMessage({ module, request } satisfies ToWorker);
      });
      if (isSpent) worker = void asked.terminate();
      return answer;
    };
  }, addresses);
  return async (request) => JSON.parse(await engine.evaluate((ask, text) => ask(text), JSON.stringify(request)));
}

export async function askNative(requests: object[], env: object = {}): Promise<object[]> {
  const running = promisify(execFile)(NATIVE, { maxBuffer: 1 << 28, env: { ...process.env, ...env } });
  running.child.stdin?.end(requests.map((it) => JSON.stringify(it)).join("\n"));
  const lines = (await running).stdout.trim().split("\n");
  return lines.map((line) => JSON.parse(line) as object);
}

export async function gallery(ask: Ask): Promise<{ name: string; rules: string; example?: string }[]> {
  const reference = (await ask({ kind: "reference" })) as { ok: Answers["reference"] };
  const files = readdirSync("../examples").filter((name) => name.endsWith(".game"));
  return [
    ...reference.ok.games,
    ...files.map((name) => ({ name, rules: readFileSync(`../examples/${name}`, "utf8") })),
  ];
}
