import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Listing } from "./listing";

/** Walks a folder in another thread, while this one loads the checks. Undefined where the thread fails. */
export function listAhead(folder: string): Promise<Listing | undefined> {
  const worker = new Worker(new URL("listing-worker.js", import.meta.url), { workerData: folder });
  return once(worker, "message").then(
    ([listing]) => listing,
    () => undefined,
  );
}
