// What the text of a failed call says about who stopped it. It is all there is on the wire and in older transcripts.

import type { Outcome } from "../../../model/calls";
import type { Decider } from "../../../model/decisions";

export interface Refusal {
  outcome: Outcome;
  by: Decider;
  mechanism: string;
  detail: string;
}

function denial(by: Decider, mechanism: string, detail: string): Refusal {
  return { outcome: "denied", by, mechanism, detail };
}

export const REFUSALS = {
  hook: denial("rule", "hook", "A hook blocked it."),
  promptHook: denial("mixed", "prompt_hook", "A hook asked a model, which said no."),
  rule: denial("rule", "permission_rule", "A deny rule matched."),
  mode: denial("rule", "permission_mode", "The permission mode does not allow it."),
  classifier: denial("mixed", "classifier", "The auto mode classifier blocked it."),
  noVerdict: denial("rule", "classifier_unavailable", "Auto mode got no verdict, so it refused the call."),
  noApprover: denial("rule", "no_approver", "It needed approval, and nobody was there to ask."),
  noPrompt: denial("rule", "no_approver", "It needed approval, and the session could not ask for it."),
  outsideRead: denial(
    "rule",
    "setting",
    "permissions.blockReadsOutsideWorkingDirectories refuses a read outside them.",
  ),
  mod: denial("rule", "mod", "A mod denied it."),
  person: denial("human", "permission_prompt", "The user said no."),
  host: denial("host", "can_use_tool", "The program around the SDK said no."),
  unexplained: denial("rule", "unknown", "The client refused it without asking."),
  invalid: { outcome: "invalid", by: "rule", mechanism: "input_validation", detail: "The client rejected the input." },
  cancelled: {
    outcome: "never_ran",
    by: "rule",
    mechanism: "sibling_failed",
    detail: "Another call of its round failed.",
  },
} satisfies Record<string, Refusal>;

// A command's own output starts with its exit code, so none of these can match what a tool printed.
const WORDINGS: [RegExp, Refusal][] = [
  [/^<tool_use_error>PreToolUse:\S+ hook error/, REFUSALS.hook],
  [/^<tool_use_error>.*denied by your permission settings/s, REFUSALS.rule],
  [/^<tool_use_error>(Sibling tool call errored|Cancelled: parallel tool call)/, REFUSALS.cancelled],
  [/^(<tool_use_error>|InputValidationError|Error: No such tool available)/, REFUSALS.invalid],
  [
    /^(File has not been read yet|File has been modified since read|String to replace not found|Found \d+ matches of the string to replace|No changes to make)/,
    REFUSALS.invalid,
  ],
  [/^(PreToolUse:\S+ hook error|\w+ operation blocked by hook|Hook PreToolUse:\S+ denied)/, REFUSALS.hook],
  [/^(The user doesn't want to (proceed|take this action)|\[Request interrupted by user)/, REFUSALS.person],
  [/^Permission for this tool use was denied[^\n]*The user said:/, REFUSALS.person],
  [/^Permission .*denied by the Claude Code auto mode classifier/s, REFUSALS.classifier],
  [/^Permission for this tool use was denied\. [^\n]{0,60}no approval surface/, REFUSALS.noPrompt],
  [/^(?!Exit code)[^\n]*; the permissions\.blockReadsOutsideWorkingDirectories setting blocks/, REFUSALS.outsideRead],
  [/^Permission to use \S+ denied by plugin/, REFUSALS.mod],
  [/^Auto mode is unavailable/, REFUSALS.noVerdict],
  [/^(Permission to use .*don't ask mode|Cannot .* while in plan mode)/s, REFUSALS.mode],
  [/^Permission to (use|read|edit) .*has been denied/s, REFUSALS.rule],
  [
    /^(This (Bash )?command (requires approval|contains multiple operations)|Claude requested permissions)/,
    REFUSALS.noApprover,
  ],
  [/^(?!Exit code)[^\n]* was blocked\. For security/, REFUSALS.noApprover],
];

/** The tool looked, and what it was asked for is not there or cannot be read. Some versions word that like bad input. */
const NOT_READABLE =
  /^<tool_use_error>((File|Path|Directory) does not exist|Path is not a|File content \(|This tool cannot read|E[A-Z]{4,}: |Error calling tool)/;

export function refusalIn(errorText: string): Refusal | undefined {
  if (NOT_READABLE.test(errorText)) return undefined;
  return WORDINGS.find(([wording]) => wording.test(errorText))?.[1];
}
