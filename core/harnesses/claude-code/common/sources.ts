// Where the text of a message came from, judged by the markers that the client writes.

import { UNKNOWN_REMINDER } from "../../../model/drift";
import { FROM_MOD, OWN_COMMAND, type TextPiece } from "../../../model/interfaces/harness";
import type { Source, SourceKind } from "../../../model/sources";
import { firstLine } from "../../../util/text";
import { FEEDBACK_LEAD, feedbackIn } from "./hook-feedback";
import { modSource } from "./mods";
import { splitRelayed } from "./relayed";
import { opensSteer, REFUSAL_ECHO, steerSpan } from "./typed";

type Marker = [start: RegExp, kind: SourceKind, label: string];

export const STEER_LABEL = "added mid-turn";
export const TIMER_LABEL = "scheduled prompt";

/** Each of these opens a reminder. */
const REMINDERS: Marker[] = [
  [/^tool\.call hook additional context: Contents of .+:$/, "instructions", "instructions"],
  [/^[a-z]+\.\w+ hook additional context:/, "hook", FROM_MOD],
  [/^Note from the \S+ plugin, not from the user:/, "hook", FROM_MOD],
  [/^\S+ hook (additional context|success|blocking error|stopped continuation)/, "hook", "hook output"],
  [
    /^(Codebase and user instructions|Instruction files were re-read|Auto-memory is shown|# claudeMd$)/,
    "harness",
    "instructions preface",
  ],
  [/^Contents of .+[\\/]memory[\\/].+:$/m, "memory", "memory"],
  [/^Contents of .+:$/m, "instructions", "instructions"],
  [/^(# Output Style:|.{1,80} output style is active)/, "output_style", "output style"],
  [/^The following skills are available/, "skill", "skill list"],
  [/^Available agent types/, "agent", "agent list"],
  [/^# MCP Server Instructions/, "mcp", "MCP instructions"],
  [/^The following deferred tools/, "harness", "deferred tools"],
  [/^# Environment/, "harness", "environment"],
  [/^You are powered by/, "harness", "model"],
  [/^Today's date/, "harness", "date"],
  [/^As you answer the user's questions/, "harness", "session context"],
  [/^Attribution for git commits/, "harness", "commit attribution"],
  [/^Note: .+ (changed on disk|was modified)/, "harness", "file changed"],
  [/^(Called|Result of calling) the \w+ tool/, "harness", "attached file"],
  [/^(Plan mode is active|While [\w ]+ mode is active)/, "harness", "mode"],
  [/^## Bash command sandbox/, "harness", "sandbox"],
  [/^(USD budget:|<total_tokens>)/, "harness", "budget"],
  [
    /^(The TodoWrite tool hasn't been used|The task tools haven't been used|This is a reminder that your todo list)/,
    "harness",
    "task list",
  ],
  [/^(\[SYSTEM NOTIFICATION|<tools-used-before-summary>)/, "harness", "notification"],
  [/^The following skills were invoked/, "skill", "skill"],
  [/^The user sent (a new|the following) message/, "user", STEER_LABEL],
  [/^The user hasn't heard from you/, "harness", "nudge"],
];

/** Text that the client puts in a user message with no tags round it. */
const UNTAGGED: Marker[] = [
  [/^Base directory for this skill:/, "skill", "skill"],
  [/^This session is being continued from/, "summary", "compaction summary"],
  [/^<bash-std(out|err)>/, "tool_result", OWN_COMMAND],
  [/^<local-command-\w+>|^Caveat: The messages below/, "harness", "local command"],
  [/^<(ide_\w+|task-notification)>/, "harness", "notification"],
  [/^(CRITICAL: Respond with TEXT ONLY|\[SUGGESTION MODE:)/, "harness", "side request"],
  [/^(\[Request interrupted by user|Output token limit hit|Tool loaded\.)/, "harness", "notice"],
];

/** What follows one of these reminders is another. */
const ONE_PARAGRAPH = /^(You are powered by|Today's date|USD budget:|<total_tokens>|.{1,80} output style is active)/;

const OPEN_TAG = /^\s*<system-reminder>\s*/;

function markerOf(markers: Marker[], text: string): Marker | undefined {
  const opening = firstLine(text.replace(OPEN_TAG, "").slice(0, 600));
  return markers.find(([start]) => start.test(opening));
}

function sourceOf(kind: SourceKind, text: string): Source {
  const plugin = text.match(/^(?:\s*<system-reminder>\s*)?Note from the (\S+) plugin/)?.[1];
  if (plugin) return modSource(plugin);
  if (kind === "hook") return { kind, hook: text.match(/hook blocking error from command: "(.*?)": /)?.[1] };
  if (kind !== "instructions" && kind !== "memory") return { kind };
  return { kind, path: text.match(/Contents of (.+?)(?: \([^()]*\))?:$/m)?.[1] };
}

/** Reminders are joined by blank lines, so a new one starts at each paragraph that opens with a marker. */
export function splitReminders(text: string): TextPiece[] {
  const pieces: TextPiece[] = [];
  for (const paragraph of text.split(/(?<=\n\n)(?!\n)/)) {
    const marker = markerOf(REMINDERS, paragraph);
    const current = pieces.at(-1);
    if (current && !marker && !OPEN_TAG.test(paragraph) && !ONE_PARAGRAPH.test(current.text.slice(0, 120)))
      current.text += paragraph;
    else
      pieces.push({
        text: paragraph,
        source: sourceOf(marker?.[1] ?? "unknown", paragraph),
        label: marker?.[2] ?? UNKNOWN_REMINDER,
      });
  }
  const has = (label: string): boolean => pieces.some((piece) => piece.label === label);
  const lacksSkills = has("environment") && !has("skill list");
  return pieces.flatMap((piece) => (lacksSkills ? withoutStrayList(piece) : piece)).flatMap(withoutWrapping);
}

/** A line that leads in a list of names, each with its description. */
const LIST_OF_NAMES = /(?<=\n\n)[^\n#-].*\n\n- [\w:.-]+: /g;

/**
 * A session's first reminders list its skills. Where they seem not to, the list may have a lead that is not known,
 * and so have been joined to the reminder before it.
 */
function withoutStrayList(piece: TextPiece): TextPiece[] {
  const mayHoldIt = ["mcp", "agent", "harness"].includes(piece.source.kind);
  const start = mayHoldIt ? [...piece.text.matchAll(LIST_OF_NAMES)].at(-1)?.index : undefined;
  if (start === undefined) return [piece];
  return [
    { ...piece, text: piece.text.slice(0, start) },
    { text: piece.text.slice(start), source: { kind: "unknown" }, label: UNKNOWN_REMINDER },
  ];
}

/** Of the reminder that passes on a prompt, only the prompt is the user's. */
function withoutWrapping(piece: TextPiece): TextPiece[] {
  const span = steerSpan(piece.text);
  if (!span) return [piece];
  const wrapping = (text: string): TextPiece => ({ text, source: { kind: "harness" }, label: "reminder" });
  const [before, typed, after] = [piece.text.slice(0, span[0]), piece.text.slice(...span), piece.text.slice(span[1])];
  return [wrapping(before), { ...piece, text: typed }, wrapping(after)].filter(({ text }) => text !== "");
}

/** All after the client's lead is the hook's, whatever markers it holds. */
function splitFeedback(text: string, event: string): TextPiece[] {
  const lead = text.match(FEEDBACK_LEAD)?.[0] ?? "";
  const own: TextPiece = { text: text.slice(lead.length), source: { kind: "hook" }, label: `${event} hook feedback` };
  return lead ? [{ text: lead, source: { kind: "harness" }, label: "hook feedback preface" }, own] : [own];
}

export function splitText(text: string, role: string): TextPiece[] {
  const feedback = feedbackIn(text.trimStart());
  if (feedback) return splitFeedback(text, feedback.event);
  const relayed = splitRelayed(text);
  if (relayed.length > 0) return relayed;
  if (role === "system" || OPEN_TAG.test(text) || opensSteer(text)) return splitReminders(text);
  if (text.startsWith(REFUSAL_ECHO))
    return [
      { text: REFUSAL_ECHO, source: { kind: "harness" }, label: "notice" },
      { text: text.slice(REFUSAL_ECHO.length), source: { kind: "user" }, label: "reply to a call" },
    ];
  const marker = markerOf(UNTAGGED, text.trimStart());
  return [{ text, source: { kind: marker?.[1] ?? "user" }, label: marker?.[2] }];
}

/**
 * For older models the client appends reminders to a tool's result. A file may hold the same tags, so only known
 * reminders that run to the result's very end are taken for the client's. So is its note that it reset the folder.
 */
export function appendedAt(result: string): number | undefined {
  let start: number | undefined;
  for (let rest = result.trimEnd(); rest.endsWith("\n</system-reminder>"); rest = rest.slice(0, start).trimEnd()) {
    const opening = rest.lastIndexOf("\n<system-reminder>\n") + 1;
    const kind = opening > 0 ? markerOf(REMINDERS, rest.slice(opening))?.[1] : undefined;
    if (kind === undefined || kind === "instructions" || kind === "memory") break;
    start = opening;
  }
  const own = result.slice(0, start).trimEnd();
  const lastLine = own.lastIndexOf("\n") + 1;
  return own.startsWith("Shell cwd was reset to ", lastLine) ? lastLine : start;
}

export const ADVICE: Record<string, string> = {
  "commit attribution": "the `attribution` setting turns it off",
  "output style": "the `outputStyle` setting chooses it",
  memory: "the `autoMemoryEnabled` setting turns it off",
  sandbox: "it comes with the `sandbox` setting",
  mode: "it comes with the permission mode",
};
