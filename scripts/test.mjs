// Installs and builds what the tests need, then runs them. Arguments go to Vitest.

import { join } from "node:path";
import { ensureBuilt, ensureInstalled, node, ROOT } from "./workspace.mjs";

ensureInstalled();
ensureInstalled(join(ROOT, "test", "clients"));
ensureBuilt();
const { ensureChromium } = await import("./browser.mjs");
const vitest = join(ROOT, "node_modules", "vitest", "vitest.mjs");
node([vitest, "run", ...process.argv.slice(2)], { env: { TEST_CHROMIUM: ensureChromium() }, stdout: "inherit" });
