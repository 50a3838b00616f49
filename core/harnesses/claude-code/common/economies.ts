import type { Economies } from "../../../model/interfaces/harness";

/** The client compacts this far below its window. */
const RESERVED_TOKENS = 33_000;

export const ECONOMIES: Economies = {
  compactAt: (tokens) => `In Claude Code's settings, \`"autoCompactWindow": ${tokens + RESERVED_TOKENS}\` does that.`,
  longCache: (isSubagent) =>
    `Put \`"${isSubagent ? "subagentPromptCacheTtl" : "promptCacheTtl"}": "1h"\` in Claude Code's settings.`,
  acceptEdits: 'Set `permissions.defaultMode` to "acceptEdits", and review the diff afterwards.',
  askLess: "Add allow rules for what you always approve, and a Notification hook so that you see the other prompts.",
  loadOnDemand: "Move what only some tasks need into skills, or into rules with `paths:`.",
};
