// Questions to the engine. Each runs in a worker of its own, so that ending the worker cancels it at once.

import type { FromWorker, Kind, Progress, Reply, Requests, ToWorker } from "./protocol";
import address from "./sprague.wasm?url";

const MOST_IDLE = 3;
const MOST_REMEMBERED = 60;

const idle: Worker[] = [];
const remembered = new Map<string, string>();
// Unlike streaming, this works whatever type the host gives the file.
const compiled = fetch(address).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

export function requestText<K extends Kind>(kind: K, fields: Requests[K]): string {
  return JSON.stringify({ kind, ...fields });
}

export function isRemembered(request: string): boolean {
  return remembered.has(request);
}

type Listener = (progress: Progress) => void;

function run(message: ToWorker, signal?: AbortSignal, listener?: Listener): Promise<string> {
  const worker = idle.pop() ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    const abandon = () => {
      worker.terminate();
      reject(new Error("its worker has ended"));
    };
    signal?.addEventListener("abort", abandon);
    worker.onerror = abandon;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("progress" in data) return listener?.(data.progress);
      signal?.removeEventListener("abort", abandon);
      if (data.isSpent || idle.length >= MOST_IDLE) worker.terminate();
      else idle.push(worker);
      resolve(data.answer);
    };
    worker.postMessage(message);
  });
}

/** It never rejects: whatever goes wrong is an undecided question. */
export async function ask<K extends Kind>(
  request: string,
  signal?: AbortSignal,
  listener?: Listener,
): Promise<Reply<K>> {
  try {
    const module = await compiled;
    signal?.throwIfAborted();
    const answer = remembered.get(request) ?? (await run({ module, request }, signal, listener));
    remembered.delete(request);
    remembered.set(request, answer);
    for (const oldest of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
    return JSON.parse(answer) as Reply<K>;
  } catch (cause) {
    return { error: { kind: "undecided", message: `undecided: the engine could not run (${String(cause)})` } };
  }
}
