// The command hook: posts its input to the URL that it is given. It prints nothing and exits 0, whatever happens.

import { request } from "node:http";

const TIMEOUT_MS = 3000;

const leave = (): never => process.exit(0);
process.on("uncaughtException", leave);
setTimeout(leave, TIMEOUT_MS);
process.stdin.pipe(
  request(String(process.argv[2]), { method: "POST", headers: { "content-type": "application/json" } }, leave),
);
