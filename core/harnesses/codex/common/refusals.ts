// Codex tells the model why a call did not run. For hooks and rules, that text is the only record.

export interface Refusal {
  by: "hook" | "rule" | "reviewer" | "user" | "nobody" | "policy" | "validation";
  reason?: string;
  /** As Codex quotes it, with the shell around it. */
  command?: string;
}

const WORDINGS: [Refusal["by"], RegExp][] = [
  ["hook", /^(?:Command|Tool call) blocked by PreToolUse hook: (?<reason>.*)/s],
  ["reviewer", /^This action was rejected due to unacceptable risk\.(?:\nReason: (?<reason>.*))?/],
  ["rule", /^`(?<command>.*)` rejected: (?<reason>.*)/s],
  ["nobody", /^approval request failed/],
  ["user", /^(?:exec command |patch )?rejected by user/],
  ["policy", /^(?<reason>(?:patch rejected: |approval required by policy|approval policy is ).*)/],
  ["validation", /^(?<reason>(?:unsupported (?:custom tool )?call|failed to parse function arguments): .*)/],
];

/** A command's refusal is quoted within a quoted error, and may be cut short. */
function unwrapped(text: string): string {
  const quoted = text.match(/^\w+ failed.*?: (?:\w+ \{ message: ")?Rejected\(\\?"(.*)/s)?.[1];
  const unescaped = (source: string): string => source.replace(/\\(.)/g, (_, sign) => (sign === "n" ? "\n" : sign));
  return quoted === undefined ? text : unescaped(unescaped(quoted.replace(/\\?"\)(" \})?\s*$/, "")));
}

/** `text` is short: the start and end of a result. */
export function refusalIn(text: string): Refusal | undefined {
  const said = unwrapped(text.replace(/^Error: /, ""));
  const [by, wording] = WORDINGS.find(([, pattern]) => pattern.test(said)) ?? [];
  return by && wording && { by, ...said.match(wording)?.groups };
}
