// The command hook: posts its input to the URL that it is given. It prints nothing and exits 0, whatever happens.

import { request } from "node:http";

/** The client does not wait for this hook, and a busy machine may take long to let it send. */
const SENDING_MS = 60_000;
/** An event that has been sent is read whether or not anyone waits for the answer. */
const ANSWER_MS = 3000;

const leave = (): never => process.exit(0);
process.on("uncaughtException", leave);
setTimeout(leave, SENDING_MS);
process.stdin.pipe(
  request(String(process.argv[2]), { method: "POST", headers: { "content-type": "application/json" } }, leave).on(
    "finish",
    () => setTimeout(leave, ANSWER_MS),
  ),
);
