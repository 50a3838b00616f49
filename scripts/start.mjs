import { endWithNpm } from "./end-with-npm.mjs";
import { ensureBuilt, ensureInstalled } from "./workspace.mjs";

endWithNpm();
ensureInstalled();
ensureBuilt();
await import("../dist/reins.js");
