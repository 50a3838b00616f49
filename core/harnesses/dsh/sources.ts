// Where a message came from: as the log names it, or else by the words that it opens with.

import type { Prompt } from "../../model/claims";
import type { TextPiece } from "../../model/interfaces/harness";
import { preview } from "../../util/text";

const HEADING =
  /^(?:(Instructions)|(Additional) instructions|Updated instructions) from: (.+)\n\n(?:(?:These instructions apply to work under|This file changed after it was loaded).*\n\n)?/gm;
const REMOVAL = /\nInstructions removed: .+\n\n/;
const OPENING = "<system-reminder>\n";

/** The name of a message's source in the log, and its mark on the wire. */
const MARKS: [name: string, mark: RegExp][] = [
  ["skill-catalog", /^<system-reminder>\n(?:.*\n){1,4}<available_skills>/],
  ["agent-instructions", /^<system-reminder>\n(?:.*\n){0,4}(?:Additional i|Updated i|I)nstructions (?:from|removed): /],
  ["skill-invocation", /^<skill_content /],
  ["runtime-context", /^Current runtime context[.:]|^<system-reminder>\nThe following information describes your/],
  ["compact-checkpoint", /^This is an automatically generated checkpoint/],
  ["compaction-request", /^You are now acting as a compaction engine/],
  ["reminder", /^<system-reminder>\n/],
];

/** In the first format these were told apart only by their plugins. */
const RENAMED = new Map([
  ["@deepseek-ai/dsh-system-prompt", "runtime-context"],
  ["compact", "compact-checkpoint"],
]);

/** Files are sent whole, so each starts at its first line. `listed` are the files that the log says the text holds. */
function instructionPieces(text: string, listed?: unknown[]): TextPiece[] {
  const frame = (part: string): TextPiece => ({ text: part, source: { kind: "harness" }, label: "instructions" });
  const headings = [...text.matchAll(HEADING)].filter((heading) => listed?.includes(heading[3]) ?? true);
  const intro = text.slice(0, headings[0]?.index);
  const tag = intro === OPENING && headings.length > 0 ? intro : "";
  const files = headings.flatMap(({ 0: heading, 1: isBase, 2: isNested, 3: path, index }, order): TextPiece[] => {
    const section = text.slice(index + heading.length, headings[order + 1]?.index);
    const length = section.match(REMOVAL)?.index ?? section.length;
    const reason = isBase ? "loaded at the start" : isNested ? "a file in its folder was used" : "it was changed";
    return [
      { text: (order === 0 ? tag : "") + heading, source: { kind: "instructions", path }, reason },
      { text: section.slice(0, length), source: { kind: "instructions", path, line: 1 }, reason },
      frame(section.slice(length)),
    ];
  });
  return [frame(intro.slice(tag.length)), ...files];
}

function catalogPieces(text: string): TextPiece[] {
  return text.split(/(?=^- `|^<\/available_skills>)/m).map((part) => {
    const skill = part.match(/^- `([^`]+)`/)?.[1];
    return skill
      ? { text: part, source: { kind: "skill" }, label: skill, reason: "listed among the skills" }
      : { text: part, source: { kind: "harness" }, label: "skill list" };
  });
}

export function sourceName(kind: string, plugin: string | undefined): string {
  return kind === "plugin" && plugin ? (RENAMED.get(plugin) ?? plugin) : kind;
}

/** Whether a message from this source only adds context, and so cannot be what starts a turn. */
export function isContext(name: string): boolean {
  return name.startsWith("hooks-") || MARKS.some(([marked]) => marked === name);
}

export function piecesFrom(name: string, text: string, listed?: unknown[]): TextPiece[] {
  if (name === "agent-instructions") return instructionPieces(text, listed).filter((piece) => piece.text !== "");
  if (name === "skill-catalog") return catalogPieces(text);
  if (name === "user") return [{ text, source: { kind: "user" } }];
  if (name === "system-prompt") return [{ text, source: { kind: "system_prompt" } }];
  if (name === "compact-checkpoint") return [{ text, source: { kind: "summary" } }];
  if (name === "skill-invocation") return [{ text, source: { kind: "skill" }, reason: "the user invoked it" }];
  if (name.startsWith("hooks-")) return [{ text, source: { kind: "hook" }, label: name }];
  return [{ text, source: { kind: "harness" }, label: name === "runtime-context" ? "runtime context" : name }];
}

function markedName(text: string): string {
  return MARKS.find(([, mark]) => mark.test(text))?.[0] ?? "user";
}

export function splitText(text: string, role: string): TextPiece[] {
  return piecesFrom(role === "system" ? "system-prompt" : markedName(text), text);
}

export function findPrompt(texts: string[]): (Prompt & { text: string }) | undefined {
  const text = texts.find((candidate) => markedName(candidate) === "user");
  return text === undefined ? undefined : { text, preview: preview(text), origin: "unknown" };
}
