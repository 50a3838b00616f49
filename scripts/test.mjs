// Installs and builds what the tests need, then runs them. Arguments go to Vitest.

import { join } from "node:path";
import { ensureChromium } from "./browser.mjs";
import { ensureBuilt, ensureInstalled, node, ROOT } from "./workspace.mjs";

ensureInstalled();
ensureInstalled(join(ROOT, "test", "clients"));
ensureBuilt();
const vitest = join(ROOT, "node_modules", "vitest", "vitest.mjs");
node([vitest, "run", ...process.argv.slice(2)], { env: { TEST_CHROMIUM: await ensureChromium() }, stdout: "inherit" });
