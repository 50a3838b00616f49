// One script does both, because hooks of one event run at the same time. Exit 2 sends stderr to the model.

import { readFileSync, writeFileSync } from "node:fs";
import { faultsIn } from "../skills/project-lint/lint.mjs";
import { path } from "./event.mjs";

if (path.endsWith(".js") && !path.startsWith("../")) {
  const text = readFileSync(path, "utf8");
  const tidy = text.replace(/[ \t]+$/gm, "").replace(/[^\n]$/, "$&\n");
  if (tidy !== text) writeFileSync(path, tidy);

  const faults = faultsIn(path, tidy);
  if (faults.length > 0) {
    console.error(faults.join("\n"));
    process.exit(2);
  }
}
