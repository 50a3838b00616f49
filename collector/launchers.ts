import { firstOf } from "../core/collections";
import { launchAnyProgram } from "./any-program";
import { launchClaudeCode } from "./claude-code/launch";
import { launchCodex } from "./codex/launch";
import type { Invocation, Launch, Launcher } from "./launch";

const LAUNCHERS: readonly Launcher[] = [launchClaudeCode, launchCodex];

export function launchOf(invocation: Invocation): Promise<Launch> {
  return firstOf(LAUNCHERS, (launcher) => launcher(invocation)) ?? launchAnyProgram(invocation);
}
