// Starts the hook script that it is given, in the project's folder, wherever the agent has wandered to.

import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const script = resolve(process.argv[2]);
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
await import(pathToFileURL(script));
