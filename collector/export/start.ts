import { Worker } from "node:worker_threads";
import { errorMessage } from "../../core/util/text";
import { forwardedSince } from "../../db/queries/export";
import { openStore } from "../../db/store/open";
import { builtFile } from "../system/built-file";
import { type Backend, backendId } from "./backend";

export interface ForwardingSetup {
  home: string;
  backend: Backend;
  /** Turns from before this time are not forwarded. */
  since: number;
}

/** Returns a function that sends the turns that are over, and stops. */
export function startForwarding(
  home: string,
  backend: Backend,
  since: number,
  tell: (message: string) => void,
): () => Promise<void> {
  const store = openStore(home);
  const setup: ForwardingSetup = { home, backend, since: forwardedSince(store, backendId(backend), since) };
  store.$client.close();
  const worker = new Worker(builtFile("forwarding-worker.js"), { workerData: setup });
  worker.on("message", tell);
  worker.on("error", (error) => tell(`Forwarding has stopped until the next start: ${errorMessage(error)}`));
  const exited = new Promise((resolve) => worker.on("exit", resolve));
  return async () => {
    worker.postMessage("close");
    await exited;
  };
}
