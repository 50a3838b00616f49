// SessionStart is one of the few events whose plain output reaches the model.

import { existsSync, readFileSync } from "node:fs";
import { event, recall } from "./event.mjs";

const { modules } = JSON.parse(readFileSync("modules.json", "utf8"));
const problems = modules.filter(({ path }) => !existsSync(path)).map(({ path }) => `${path} is missing`);
if (Number.parseInt(process.versions.node, 10) < 20) problems.push("Node is older than 20");
console.log(`Environment check: ${problems.join("; ") || "all is well"}.`);

const { status } = recall("git");
if (event.source === "compact" && status) console.log(`Git state before the compaction:\n${status}`);
