import { firstOf } from "../../core/util/collections";
import type { Invocation, Launch, Launcher } from "../plugin/launch";
import { launchAnyProgram } from "../run/any-program";
import { launchClaudeCode } from "./claude-code/launch";
import { launchCodex } from "./codex/launch";

const LAUNCHERS: readonly Launcher[] = [launchClaudeCode, launchCodex];

export function launchOf(invocation: Invocation): Promise<Launch> {
  return firstOf(LAUNCHERS, (launcher) => launcher(invocation)) ?? launchAnyProgram(invocation);
}
