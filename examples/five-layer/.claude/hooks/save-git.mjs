// The model hears nothing from a PreCompact hook. check-env.mjs hands this back once the compaction is over.

import { spawnSync } from "node:child_process";
import { remember } from "./event.mjs";

const { stdout } = spawnSync("git", ["status", "--short", "--branch"], { encoding: "utf8" });
remember("git", { status: stdout?.trim() });
