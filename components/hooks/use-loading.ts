import { useEffect, useState } from "react";
import { errorMessage } from "@/core/util/text";

interface Loading<Value> {
  /** The last one stays until the next has loaded. */
  value?: Value;
  problem?: string;
  retry(): void;
}

/** Runs `load` whenever it is a new function. */
export function useLoading<Value>(load: (signal: AbortSignal) => Promise<Value>): Loading<Value> {
  const [result, setResult] = useState<Omit<Loading<Value>, "retry">>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const request = new AbortController();
    load(request.signal).then(
      (value) => request.signal.aborted || setResult({ value }),
      (error) => request.signal.aborted || setResult({ problem: errorMessage(error) }),
    );
    return () => request.abort();
  }, [load, attempt]);
  const retry = (): void => {
    setResult({});
    setAttempt(attempt + 1);
  };
  return { ...result, retry };
}
