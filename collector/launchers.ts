import { firstOf } from "../core/collections";
import { launchAnyProgram } from "./any-program";
import { launchClaudeCode } from "./claude-code/launch";
import { launchCodex } from "./codex/launch";
import type { Environment } from "./home";
import type { Launch, Launcher } from "./launch";

const LAUNCHERS: readonly Launcher[] = [launchClaudeCode, launchCodex];

export function launchOf(words: string[], env: Environment, project: string): Launch {
  return firstOf(LAUNCHERS, (launcher) => launcher(words, env, project)) ?? launchAnyProgram(words, env, project);
}
