export const TYPING_PAUSE_MS = 300;

/** For an effect that waits for typing to stop. It returns the clean-up, which calls the work off or aborts it. */
export function afterPause(ms: number, work: (signal: AbortSignal) => void): () => void {
  const request = new AbortController();
  const timer = setTimeout(() => work(request.signal), ms);
  return () => {
    clearTimeout(timer);
    request.abort();
  };
}
