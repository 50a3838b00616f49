// Where a text or a rule comes from, and how that is known.

import { relativeTo } from "../util/format";

export type Certainty = "reported" | "inferred";

/** In the order in which a window is drawn: what stays put first, what grows last. */
export const SOURCE_KINDS = [
  "unknown",
  "system_prompt",
  "tool_definition",
  "mcp",
  "instructions",
  "memory",
  "output_style",
  "skill",
  "agent",
  "harness",
  "hook",
  "summary",
  "user",
  "message",
  "model",
  "tool_result",
] as const;

export type SourceKind = (typeof SOURCE_KINDS)[number];

export type SourceSizes = Partial<Record<SourceKind, number>>;

/** Text that the harness puts before the model, as opposed to the conversation itself. */
export function isStanding(kind: SourceKind): boolean {
  return !["user", "message", "model", "tool_result", "summary", "unknown"].includes(kind);
}

export interface Source {
  kind: SourceKind;
  path?: string;
  /** In the file as it was then, unless `lineIn` says otherwise. */
  line?: number;
  /** No copy was taken at the time: the line is counted in git's version, in a later copy, or in the text that was sent. */
  lineIn?: "git" | "later_copy" | "sent_text";
  /** With `git`: the last commit to have changed the file by then. */
  commit?: string;
  /** The hook's command. */
  hook?: string;
  /** The name of the plugin that it comes from. */
  plugin?: string;
}

export const SOURCE_NAMES: Record<SourceKind, string> = {
  unknown: "Not recorded",
  system_prompt: "System prompt",
  tool_definition: "Tools",
  mcp: "MCP",
  instructions: "Instructions",
  memory: "Memory",
  output_style: "Output style",
  skill: "Skills",
  agent: "Agents",
  harness: "Reminders",
  hook: "Hook output",
  summary: "Summary",
  user: "User",
  message: "Messages",
  model: "Model",
  tool_result: "Tool results",
};

/** The file and line, or else the hook's command. */
export function placeOf(
  { path, line, lineIn, hook }: Omit<Source, "kind">,
  project: string | null,
): string | undefined {
  if (!path) return hook;
  return relativeTo(project, path) + (line === undefined ? "" : `:${lineIn === "sent_text" ? "~" : ""}${line}`);
}

/** How a text's source is known. A line that was taken from git is that commit's, and may have moved since. */
export function basisOf({ certainty, source: { commit } }: { certainty: string; source: Source }): string {
  return certainty === "inferred" && commit ? `inferred from commit ${commit.slice(0, 7)}` : certainty;
}
