// Takes a mod's words out of the texts that it changed. Much of that has no mark, and shows only by the mod's code.

import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import { FROM_MOD } from "../../../model/interfaces/harness";
import { lineOrigin } from "../../../model/snapshots";
import type { Source, SourceKind } from "../../../model/sources";
import { locateLines, type Sending } from "../../../protocols/wire/file-lines";
import { maxBy } from "../../../util/collections";
import { baseName, preview } from "../../../util/text";
import { handlerOf, isTelling, type Mod, modSource, modsIn, THROUGH_MOD } from "../common/mods";

const IN_REMINDERS = ["prompt.context", "prompt.attachment"];
/** The events by which a mod can write into each kind of text. */
const EVENTS: Partial<Record<SourceKind, string[]>> = {
  system_prompt: ["prompt.compose", "prompt.section"],
  tool_definition: ["tool.describe", "attribution.text"],
  mcp: ["tool.describe", "tool.call"],
  instructions: IN_REMINDERS,
  memory: IN_REMINDERS,
  skill: ["skill.prompt", ...IN_REMINDERS],
  harness: ["attribution.text", ...IN_REMINDERS],
  unknown: IN_REMINDERS,
  user: ["prompt.submit"],
  tool_result: ["tool.call", "tool.run", "tool.check", "classic.PreToolUse"],
};

interface Found {
  start: number;
  end: number;
  source: Source;
}

function suspects({ source, label, certainty }: Piece, mods: Mod[]): Mod[] {
  if (label === FROM_MOD) return mods.filter(({ name }) => !source.plugin || name === source.plugin);
  const isInFile = source.line !== undefined && source.lineIn !== "sent_text";
  // The transcript marks a prompt or a result that a mod changed.
  const isVouchedFor = certainty === "reported" && label !== THROUGH_MOD && /^(user|tool_result)$/.test(source.kind);
  return isInFile || isVouchedFor ? [] : mods.filter((mod) => handlerOf(mod, EVENTS[source.kind] ?? []));
}

/** In order, and apart. Words that two mods have are neither's. */
function modsWordsIn(piece: Piece, mods: Mod[]): Found[] {
  const { text, source } = piece;
  // A tool may well have printed the mod's code.
  const least = source.kind === "tool_result" ? text.length / 3 : 0;
  const all = suspects(piece, mods)
    .flatMap(({ literals }) => literals)
    .filter((literal) => literal.words.length > least && isTelling(literal))
    .flatMap(({ words, source: own }) => {
      const found: Found[] = [];
      for (let start = text.indexOf(words); start >= 0; start = text.indexOf(words, start + words.length))
        found.push({ start, end: start + words.length, source: own });
      return found;
    })
    .sort((one, other) => one.start - other.start || other.end - one.end);
  const kept: Found[] = [];
  for (const found of all) {
    const last = kept.at(-1);
    if (!last || found.start >= last.end) kept.push(found);
    else if (found.start === last.start && found.end === last.end && found.source.plugin !== last.source.plugin)
      last.source = modSource();
  }
  return kept;
}

function cutOut(piece: Piece, mods: Mod[]): Piece[] {
  const found = modsWordsIn(piece, mods);
  const { text, source, label } = piece;
  const isPrompt = source.kind === "user" && label === THROUGH_MOD;
  if (found.length === 0)
    return [isPrompt ? { ...piece, source: modSource(), label: FROM_MOD, reason: "a mod rewrote the prompt" } : piece];
  const reason = label === FROM_MOD ? piece.reason : `a mod put it in ${placeName(piece)}`;
  const [plugin, other] = new Set(found.map((place) => place.source.plugin));
  const rest = (start: number, end?: number): Piece => {
    const line = source.line && source.line + text.slice(0, start).split("\n").length - 1;
    const own = label === FROM_MOD && !other ? modSource(plugin) : { ...source, line };
    return { ...piece, text: text.slice(start, end), source: own, ...(isPrompt && { certainty: "inferred" }) };
  };
  return [
    ...found.flatMap(({ start, end, source: own }, index): Piece[] => [
      rest(found[index - 1]?.end ?? 0, start),
      { ...piece, text: text.slice(start, end), source: own, label: FROM_MOD, certainty: "inferred", reason },
    ]),
    rest(found.at(-1)?.end ?? 0),
  ].filter((part) => part.text !== "");
}

function placeName({ source, label, part }: Piece): string {
  if (part !== "messages") return part === "system" ? "the system prompt" : `the description of ${label}`;
  if (source.kind === "tool_result") return "a call's result";
  return source.kind === "user" ? "the prompt" : source.kind === "skill" ? "a skill" : "a reminder";
}

export function traceMods(pieces: Piece[], files: HarnessFile[]): Piece[] {
  const mods = modsIn(files);
  return pieces.flatMap((piece) => (mods.length > 0 || piece.label === THROUGH_MOD ? cutOut(piece, mods) : piece));
}

/** Fewer characters could start any two lines. */
const SAME_START = 8;

/** How much of their start, in whole words, two lines have in common. */
function sharedStart(sent: string, own: string): number {
  let length = 0;
  while (length < sent.length && sent[length] === own[length]) length++;
  return length === own.length ? length : sent.slice(0, length).search(/\S*$/);
}

/** A line that was sent as a file's, but is not in it. One that a mod edited is the file's as far as the two agree. */
function strayLine(sent: Piece, file: HarnessFile, rewriter: Source | undefined): Piece[] {
  const name = baseName(file.path);
  const reason = `sent with ${name}, but not in ${file.isLater ? "a later copy of it" : file.commit ? "its copy in git" : "it"}`;
  if (!rewriter) return [{ ...sent, source: { kind: sent.source.kind }, certainty: "inferred", reason }];
  const modded: Piece = { ...sent, source: rewriter, label: FROM_MOD, certainty: "inferred", reason };
  const lines = file.text.split("\n").map((words, index) => ({ words: words.trimEnd(), line: index + 1 }));
  const closest = maxBy(lines, ({ words }) => sharedStart(sent.text, words));
  const length = closest ? sharedStart(sent.text, closest.words) : 0;
  if (!closest || length < SAME_START) return [modded];
  const [replaced, place] = [closest.words.slice(length), `${name}:${closest.line}`];
  return [
    { ...sent, text: sent.text.slice(0, length), source: { ...sent.source, line: closest.line, ...lineOrigin(file) } },
    {
      ...modded,
      text: sent.text.slice(length),
      reason: replaced ? `in place of “${preview(replaced)}” in ${place}` : `added to ${place}`,
    },
  ];
}

/** Locates a file's lines in a piece that a mod may have changed. */
export function locateChanged(
  piece: Piece,
  span: [start: number, end: number],
  versions: HarnessFile[],
  files: HarnessFile[],
  sending: Sending,
): Piece[] {
  const isMarked = piece.label === THROUGH_MOD;
  const isForeign = ({ start, end }: Found): boolean =>
    !versions.some(({ text }) => text.includes(piece.text.slice(start, end)));
  const isChanged = isMarked || (versions.length > 0 && modsWordsIn(piece, modsIn(files)).some(isForeign));
  // Where nothing marks the change, only the lines with the mod's own words are taken for its.
  const rewriterOf = (run: Piece): Source | undefined =>
    isMarked ? modSource(piece.source.plugin) : modsWordsIn(run, modsIn(files)).length > 0 ? modSource() : undefined;
  const own = isMarked ? { ...piece, source: { ...piece.source, plugin: undefined }, label: piece.source.kind } : piece;
  // The client logs an instruction file as it read it, so a line that a copy lacks is one that was edited.
  const isEdited = ({ commit }: HarnessFile): boolean =>
    !isChanged &&
    ["instructions", "memory"].includes(piece.source.kind) &&
    (piece.certainty === "reported" || commit !== undefined);
  const located = locateLines(own, span, versions, {
    ...sending,
    isChanged,
    stray: (run, file) =>
      isEdited(file)
        ? [run]
        : run.text
            .split(/(?<=\n)(?=[^\n])/)
            .flatMap((text) => strayLine({ ...run, text }, file, rewriterOf({ ...run, text }))),
  });
  if (!isMarked || versions.length > 0) return located;
  // The client names the mod only where it rewrote this very file.
  const { plugin, path = "" } = piece.source;
  const reason = `a mod ${plugin ? "rewrote" : "may have changed"} ${baseName(path)}, of which no copy is on record`;
  const whose = plugin && { source: modSource(plugin), label: FROM_MOD };
  return located.map((part) => ({ ...part, ...whose, certainty: "inferred", reason }));
}
