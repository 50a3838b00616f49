// npm runs this after an install in the checkout, before a pack, and in its own clone for an install from git.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureBuilt, markInstalled, npm, ROOT } from "./workspace.mjs";

if (!process.env.REINS_INSTALLING) {
  const has = (...path) => existsSync(join(ROOT, "node_modules", ...path));
  // The build needs its tools, but not SQLite, whose compilation is the slow part of an install.
  if (!has("next")) npm("ci", ROOT, ["--ignore-scripts"]);
  else if (/^(ci|install)$/.test(process.env.npm_command) && has("better-sqlite3", "build")) markInstalled();
  ensureBuilt();
}
