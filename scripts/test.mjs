// Installs and builds what the tests need, then runs them. Arguments go to Vitest.

import { join } from "node:path";
import { ensureChromium } from "./browser.mjs";
import { ensureBuilt, ensureInstalled, node, ROOT } from "./workspace.mjs";

const args = process.argv.slice(2);
const env = {};
ensureInstalled();
if (args[args.indexOf("--project") + 1] !== "fast") {
  if (!process.env.TEST_CLIENTS) ensureInstalled(join(ROOT, "test", "clients"));
  ensureBuilt();
  env.TEST_CHROMIUM = await ensureChromium();
}
const vitest = join(ROOT, "node_modules", "vitest", "vitest.mjs");
node([vitest, "run", ...args], { env, stdout: "inherit" });
