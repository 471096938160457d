// An answer that follows its question.

import { useEffect, useRef, useState } from "preact/hooks";
import { ask, isRemembered, requestText } from "./client";
import type { Kind, Progress, Reply, Requests } from "./protocol";

const TYPING_PAUSE_MS = 200;

export interface Asked<K extends Kind> {
  /** While the work goes on, this is the reply to an earlier question. */
  reply: Reply<K> | undefined;
  status: "working" | "done" | "stopped";
  kind: K;
  request: string;
  /** The latest report on this question. It changes too often to be state. */
  progress: { current: Progress | undefined };
  stop(): void;
  resume(): void;
}

/** A new question cancels the one before. */
export function useAnswer<K extends Kind>(kind: K, fields: Requests[K]): Asked<K> {
  const request = requestText(kind, fields);
  const [last, setLast] = useState<{ request: string; reply: Reply<K> }>();
  const [stopped, setStopped] = useState<string>();
  const isFirst = useRef(true);
  const progress = useRef<Progress | undefined>(undefined);
  const isStopped = stopped === request;

  useEffect(() => {
    if (isStopped) return;
    const controller = new AbortController();
    const pause = isFirst.current || isRemembered(request) ? 0 : TYPING_PAUSE_MS;
    isFirst.current = false;
    const timer = setTimeout(async () => {
      const reply = await ask<K>(request, controller.signal, (latest) => (progress.current = latest));
      if (!controller.signal.aborted) setLast({ request, reply });
    }, pause);
    return () => {
      clearTimeout(timer);
      controller.abort();
      progress.current = undefined;
    };
  }, [request, isStopped]);

  return {
    reply: last?.reply,
    status: last?.request === request ? "done" : isStopped ? "stopped" : "working",
    kind,
    request,
    progress,
    stop: () => setStopped(request),
    resume: () => setStopped(undefined),
  };
}
