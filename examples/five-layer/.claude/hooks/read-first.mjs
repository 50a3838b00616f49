// Plain output of a tool hook is never shown to the model, so this answers in JSON.

import { readFileSync } from "node:fs";
import { path, recall, remember } from "./event.mjs";

const { modules } = JSON.parse(readFileSync("modules.json", "utf8"));
const guide = modules.find((module) => path.startsWith(`${module.path}/`))?.guide;
const told = recall("told");
if (guide && !told[path]) {
  remember("told", { ...told, [path]: true });
  const additionalContext = `The guide for ${path} is ${guide}. Read it if you have not yet.`;
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext } }));
}
