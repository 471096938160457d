// Runs the engine off the page's thread.

import type { Answered, Failure, FromWorker, Progress, ToWorker } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  answer(): number;
}

const MOST_KEPT_BYTES = 256 * 2 ** 20;

let running: Exports | undefined;

function started(module: WebAssembly.Module): Exports {
  const progress = (start: number, length: number) => {
    const text = new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start >>> 0, length));
    self.postMessage({ progress: JSON.parse(text) as Progress } satisfies FromWorker);
  };
  const engine = new WebAssembly.Instance(module, { worker: { progress } }).exports as unknown as Exports;
  return engine;
}

function call({ module, request }: ToWorker): Answered {
  const engine = (running ??= started(module));
  const view = (length: number) => {
    // The call may grow the memory, which replaces its buffer.
    const start = engine.buffer(length) >>> 0;
    return new Uint8Array(engine.memory.buffer, start, length);
  };
  const bytes = new TextEncoder().encode(request);
  view(bytes.length).set(bytes);
  const answer = new TextDecoder().decode(view(engine.answer()));
  return { answer, isSpent: engine.memory.buffer.byteLength > MOST_KEPT_BYTES };
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  try {
    self.postMessage(call(data));
  } catch (cause) {
    // A failed allocation is a trap like any other.
    const lack = cause instanceof WebAssembly.RuntimeError ? "memory" : "stack";
    const message = `undecided: the engine stopped, most likely for lack of ${lack} (${String(cause)})`;
    const error: Failure = { kind: "undecided", message };
    self.postMessage({ answer: JSON.stringify({ error }), isSpent: true } satisfies FromWorker);
  }
};
