// A systemMessage is shown to the person, and lets the turn end.

import { readFileSync } from "node:fs";
import { sourceFiles } from "../skills/project-lint/lint.mjs";

const left = sourceFiles().filter((path) => /^\s*debugger\b/m.test(readFileSync(path, "utf8")));
if (left.length > 0) console.log(JSON.stringify({ systemMessage: `A breakpoint is left in ${left.join(", ")}.` }));
