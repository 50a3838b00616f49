// Installs the real clients and a browser. It needs no node_modules, so it can run while those are being installed.

import { join } from "node:path";
import { installSystemChromium } from "./browser.mjs";
import { ensureInstalled, ROOT } from "./workspace.mjs";

ensureInstalled(join(ROOT, "test", "clients"));
installSystemChromium();
