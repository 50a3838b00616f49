// Runs one of the TypeScript programs under test/ against a fresh build.

import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureBuilt, ensureInstalled, node, ROOT } from "./workspace.mjs";

ensureInstalled();
ensureBuilt();
const [entry, ...args] = process.argv.slice(2);
// Two folders deep, like the test support files, which find the checkout from their own place.
const outfile = join(ROOT, "test", ".tools", `${entry.split("/").at(-2)}.mjs`);
const { build } = await import("esbuild");
await build({
  absWorkingDir: ROOT,
  entryPoints: [entry],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
// The database looks for them beside the bundle.
cpSync(join(ROOT, "db", "migrations"), join(dirname(outfile), "migrations"), { recursive: true });
node([outfile, ...args], { cwd: process.env.INIT_CWD, stdout: "inherit" });
