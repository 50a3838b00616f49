import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./sandbox";
import { trustProject } from "./shop";

/** Makes examples/five-layer the sandbox's project. */
export function makeFiveLayer(sandbox) {
  cpSync(join(ROOT, "examples", "five-layer"), sandbox.project, { recursive: true });
  trustProject(sandbox);
}
