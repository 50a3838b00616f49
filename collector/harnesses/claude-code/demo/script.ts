// What a scripted session is written in. Paths are from the project's folder.

import type { DemoScene } from "../../../../core/views/demo";

/** A run of one of the project's hooks. At exit code 0 the model gets `says` as context, and at 2 as a refusal. */
export interface HookRun {
  command: string;
  exitCode: number;
  says: string;
}

export type Call = {
  /** A deny rule stops it, a hook does, or the user has to approve it first. */
  gate?: "deny rule" | HookRun | "approved";
  after?: HookRun;
} & (
  | { tool: "Read"; path: string }
  | { tool: "Edit"; path: string; before: string; becomes: string }
  | { tool: "Write"; path: string; content: string }
  | { tool: "Grep"; pattern: string; output: string }
  | { tool: "Bash"; command: string; output: string; exitCode?: number }
);

export interface ScriptRound {
  round: (string | Call)[];
  /** The link to its scene opens it. */
  isPoint?: true;
  /** The words of an instruction without which the model would not have done it. */
  because?: string;
}

export type ScriptLine = { prompt: string } | { summary: string } | ScriptRound;

export interface Script {
  scene?: DemoScene;
  /** Files that it needs and the project does not have yet. */
  files?: Record<string, string>;
  model?: "claude-opus-4-5" | "claude-haiku-4-5";
  steps: ScriptLine[];
}

export const user = (prompt: string): ScriptLine => ({ prompt });
export const round = (...said: (string | Call)[]): ScriptRound => ({ round: said });
export const point = (...said: (string | Call)[]): ScriptRound => ({ round: said, isPoint: true });
export const compaction = (summary: string): ScriptLine => ({ summary });

export const read = (path: string): Call => ({ tool: "Read", path });
export const edit = (path: string, before: string, becomes: string): Call => ({ tool: "Edit", path, before, becomes });
export const write = (path: string, content: string): Call => ({ tool: "Write", path, content });
export const grep = (pattern: string, output: string): Call => ({ tool: "Grep", pattern, output });
export const run = (command: string, output = ""): Call => ({ tool: "Bash", command, output });
export const failing = (command: string, output: string, exitCode = 1): Call => ({
  tool: "Bash",
  command,
  output,
  exitCode,
});
