import { ensureInstalled } from "./workspace.mjs";

ensureInstalled();
await import("./bundle.mjs");
