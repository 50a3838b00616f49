// Finds the file and the line of each piece that came from the user's harness.

import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import {
  definitionSource,
  type HookDefinition,
  hookDefinitions,
  hookHolds,
  sourceAmong,
} from "../../../model/hook-definitions";
import type { Provenance } from "../../../model/interfaces/harness";
import type { Setting } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { locateLines } from "../../../protocols/wire/file-lines";
import { locatePrinted } from "../../../protocols/wire/printed-lines";
import { firstOf } from "../../../util/collections";
import { fitsMasked } from "../../../util/masked-text";
import { remembered } from "../../../util/memo";
import { folderOf, withSlashes } from "../../../util/recorded-paths";
import { baseName, tagged } from "../../../util/text";
import { withoutHeading } from "./sources";

const byFiles = new WeakMap<HarnessFile[], HookDefinition[]>();

function hooksIn(files: HarnessFile[]): HookDefinition[] {
  return remembered(byFiles, files, () => hookDefinitions(files, { config: "CODEX_HOME" }));
}

// Codex does not say which hook wrote a text. Its hooks.json has the shape of Claude Code's settings.

const TELLING_CHARS = 60;

/** The one hook whose command or script has the words: and where it is defined. */
export function hookThatSaid(
  said: string,
  files: HarnessFile[],
  event?: string,
): { hook: HookDefinition; definition: Source } | undefined {
  const words = said
    .trim()
    .split(/\n|\. Command: /, 1)
    .join()
    .slice(0, TELLING_CHARS);
  const writers = hooksIn(files).filter((hook) => (!event || hook.event === event) && hookHolds(hook, words));
  const [hook] = writers;
  if (!hook || words === "" || writers.some(({ command }) => command !== hook.command)) return undefined;
  return { hook, definition: definitionSource(hook) };
}

const OPENING = /^(?:# AGENTS\.md instructions(?: for (.+))?\s+<INSTRUCTIONS>|<user_instructions>\n?)\n/;
const CLOSING = /<\/(INSTRUCTIONS|user_instructions)>$/;
const DIVIDER = "\n\n--- project-doc ---\n\n";

function isOverridden({ path }: HarnessFile, files: HarnessFile[]): boolean {
  const override = `${folderOf(path)}/AGENTS.override.md`;
  return (
    baseName(path) === "AGENTS.md" && files.some((file) => withSlashes(file.path) === override && file.text.trim())
  );
}

function fromFile(piece: Piece, text: string, path: string | undefined, files: HarnessFile[]): Piece[] {
  const own: Piece = { ...piece, text, source: { kind: "instructions", path } };
  const versions = files.filter((file) => file.path === path);
  return path && text.trim() !== "" ? locateLines(own, [0, text.length], versions) : [own];
}

/** Files follow one another with no mark, so each is found by its lines. Text that none has is `fallback`'s. */
function splitFiles(piece: Piece, text: string, files: HarnessFile[], fallback: string | undefined): Piece[] {
  const lines = text.split(/(?<=\n)/);
  const sent = lines.map((line) => line.trim());
  const pieces: Piece[] = [];
  let [from, at] = [0, 0];
  const addUnknown = (): void => {
    const rest = lines.slice(from, at).join("");
    const last = pieces.at(-1);
    if (last && rest.trim() === "") last.text += rest;
    else if (rest !== "")
      pieces.push(...fromFile({ ...piece, certainty: "inferred" }, rest, rest.trim() ? fallback : undefined, files));
  };
  let left = files.map(({ path, text }) => ({
    path,
    own: text
      .trim()
      .split("\n")
      .map((line) => line.trim()),
  }));
  while (at < lines.length) {
    const file = left.find(
      ({ own }) =>
        own[0] !== "" &&
        own.every((line, index) => at + index < sent.length && fitsMasked(line, sent[at + index] ?? "")),
    );
    if (!file) {
      at++;
      continue;
    }
    addUnknown();
    pieces.push(...fromFile(piece, lines.slice(at, at + file.own.length).join(""), file.path, files));
    left = left.filter(({ path }) => path !== file.path);
    at += file.own.length;
    from = at;
  }
  addUnknown();
  return pieces;
}

/** `home` is Codex's own folder. */
function traceInstructions(piece: Piece, { files: all, project }: Setting, home: string | undefined): Piece[] {
  const [opening, folder = project] = piece.text.match(OPENING) ?? [];
  if (!opening) return [piece];
  const closing = piece.text.match(CLOSING)?.[0] ?? "";
  const body = piece.text.slice(opening.length, piece.text.length - closing.length);
  const files = all.filter((file) => file.role === "instructions" && !isOverridden(file, all));
  const [user, local] = [files.filter(({ scope }) => scope === "user"), files.filter(({ scope }) => scope !== "user")];
  const inFolder = (place: string | null | undefined): string | undefined =>
    place ? `${place}${place.includes("\\") ? "\\" : "/"}AGENTS.md` : undefined;
  const nearest = local.toSorted((a, b) => b.path.length - a.path.length)[0]?.path ?? inFolder(folder);
  const frame = (text: string): Piece[] =>
    text === "" ? [] : [{ ...piece, text, source: { kind: "harness" }, label: "AGENTS.md frame" }];
  const split = body.indexOf(DIVIDER);
  const parts =
    split < 0
      ? splitFiles(piece, body, files, nearest)
      : [
          ...splitFiles(piece, body.slice(0, split), user, user[0]?.path ?? inFolder(home)),
          ...frame(DIVIDER),
          ...splitFiles(piece, body.slice(split + DIVIDER.length), local, nearest),
        ];
  return [...frame(opening), ...parts, ...frame(closing)];
}

function trace(pieces: Piece[], setting: Setting): Piece[] {
  const home = firstOf(pieces, ({ label, text }) =>
    label === "skill list" ? text.match(/(?:`|file: )([^`\n]{1,500})[\\/]skills[\\/]\.system/)?.[1] : undefined,
  );
  return pieces.flatMap((piece) => {
    const { kind } = piece.source;
    if (kind === "instructions") return traceInstructions(piece, setting, home);
    if (kind === "skill" && piece.label === "skill")
      return { ...piece, source: { kind, path: tagged(piece.text, "path") } };
    const isUnmarked = kind === "unknown" && piece.part === "messages";
    if (kind !== "hook" && !isUnmarked) return piece;
    const said = withoutHeading(piece.text);
    const hook = hookThatSaid(said, setting.files)?.hook;
    const start = Math.max(0, piece.text.indexOf(said));
    return hook ? locatePrinted({ ...piece, certainty: "inferred" }, start, hook, setting.files) : piece;
  });
}

export const provenance: Provenance = {
  trace,
  revisesEarlier: ({ label }) => label === "skill list",
  explainUnsent: (file, _offset, { files }) =>
    isOverridden(file, files) ? { reason: "Codex reads AGENTS.override.md in its place." } : undefined,
  withoutHeading,
  // The only runs on record are those whose refusal the model was given.
  offerOf: (_run, { stderr }) => ({ text: stderr.trim() }),
  locateHook: (command, { files }) => sourceAmong(hooksIn(files), command),
  advice: {
    "skill list": "Codex lists every skill that it finds. Remove or disable those that you do not need.",
    permissions: "Codex writes this from sandbox_mode and approval_policy.",
  },
};
