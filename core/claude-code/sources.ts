// Where the text of a message came from, judged by the markers that the client writes.

import type { TextPiece } from "../harness";
import type { Source, SourceKind } from "../vocabulary";

type Marker = [start: RegExp, kind: SourceKind, label: string];

/** Each of these opens a reminder. */
const REMINDERS: Marker[] = [
  [/^\S+ hook (additional context|success|blocking error|stopped continuation)/, "hook", "hook output"],
  [/^(Codebase and user instructions|Instruction files were re-read)/, "harness", "instructions preface"],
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
  [/^(Plan mode is active|While auto mode is active)/, "harness", "mode"],
  [/^## Bash command sandbox/, "harness", "sandbox"],
  [/^USD budget:/, "harness", "budget"],
  [/^The user hasn't heard from you/, "harness", "nudge"],
];

/** Text that the client puts in a user message with no tags round it. */
const UNTAGGED: Marker[] = [
  [/^Base directory for this skill:/, "skill", "skill"],
  [/^This session is being continued from/, "summary", "compaction summary"],
  [/^Stop hook feedback:/, "hook", "Stop hook feedback"],
  [/^<(local-command-\w+|bash-std(out|err))>|^Caveat: The messages below/, "harness", "local command"],
  [/^<(ide_\w+|task-notification)>/, "harness", "notification"],
  [/^(\[Request interrupted by user|Output token limit hit|Tool loaded\.)/, "harness", "notice"],
];

const OPEN_TAG = /^\s*<system-reminder>\s*/;

function markerOf(markers: Marker[], text: string): Marker | undefined {
  const firstLine = text.replace(OPEN_TAG, "").slice(0, 600).split("\n", 1).join();
  return markers.find(([start]) => start.test(firstLine));
}

function sourceOf(kind: SourceKind, text: string): Source {
  if (kind !== "instructions" && kind !== "memory") return { kind };
  return { kind, path: text.match(/Contents of (.+?)(?: \([^()]*\))?:$/m)?.[1] };
}

/** Reminders are joined by blank lines, so a new one starts at each paragraph that opens with a marker. */
function splitReminders(text: string): TextPiece[] {
  const pieces: TextPiece[] = [];
  for (const paragraph of text.split(/(?<=\n\n)(?!\n)/)) {
    const marker = markerOf(REMINDERS, paragraph);
    const current = pieces.at(-1);
    if (current && !marker) current.text += paragraph;
    else
      pieces.push({
        text: paragraph,
        source: sourceOf(marker?.[1] ?? "harness", paragraph),
        label: marker?.[2] ?? "reminder",
      });
  }
  return pieces;
}

export function splitText(text: string, role: string): TextPiece[] {
  if (role === "system" || OPEN_TAG.test(text)) return splitReminders(text);
  const marker = markerOf(UNTAGGED, text.trimStart());
  return [{ text, source: { kind: marker?.[1] ?? "user" }, label: marker?.[2] }];
}
