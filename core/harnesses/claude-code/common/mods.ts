// A mod is a plugin whose hooks are functions in a module. The client seldom says which one acted, but its code may.

import type { HarnessFile } from "../../../model/evidence";
import { lineOrigin } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { digest } from "../../../util/digest";
import { list, object, parseJson, text as textOf } from "../../../util/json";
import { lineFinder } from "../../../util/json-file";
import { remembered } from "../../../util/memo";

/** A string in a mod's code, or one line of it. */
export interface Literal {
  words: string;
  /** The code looks for it, and need not ever say it. */
  isSought: boolean;
  /** The last that was registered for before it, in whose handler it most likely stands. */
  event?: string;
  source: Source;
}

export interface Mod {
  name: string;
  /** Where it registers for each event. */
  events: Map<string, Source>;
  literals: Literal[];
}

/** The label of a piece that passed through a mod, which may have changed any of it. */
export const THROUGH_MOD = "passed through a mod";

/** What the model is told where a mod refuses a call that has run. */
export const WITHHELD = /^\S+ ran, and a plugin withheld its result:/;

export const INSTRUCTIONS_REWRITTEN = "A mod changed or added to the instructions before they were sent.";
/** It follows the mod's name. */
export const rewroteNotice = (what: string): string => ` rewrote ${what} before it was sent.`;

export function modSource(plugin?: string): Source {
  return { kind: "hook", hook: plugin && `${plugin} mod`, plugin };
}

/** Any more might be cut short in a transcript. */
const COMPARED_CHARS = 2000;

/** Hooks are shown what a read or a command gave before a mod has it, and the transcript after. */
export function markOfResult(result: unknown): string | undefined {
  const shown = textOf(object(object(result).file).content ?? object(result).stdout);
  return shown === undefined ? undefined : digest(shown.slice(0, COMPARED_CHARS).trim()).slice(0, 8);
}

/** The client's own mods are in every session. */
export const isBuiltIn = (plugin: string): boolean => plugin.startsWith("cc-plugin-");

const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\]|\\[\s\S])*`/g;
/** What stands between a string's line breaks and filled-in values. */
const STRETCH = /\\[nrt]|\$\{[^}]*\}|((?:(?!\$\{)[^\\\n]|\\[^nrt\n])+)/g;
const SEEKING = /(?:\.(?:includes|replace|replaceAll|startsWith|endsWith|indexOf|split|match|has)\(|[=!]=|\bcase)\s*$/;
const REGISTERING = /\bon\s*\(\s*$/;

function readModule(mod: Mod, file: HarnessFile): void {
  const lineOf = lineFinder(file.text);
  const at = (offset: number): Source => ({
    ...modSource(mod.name),
    path: file.path,
    line: lineOf({ offset }),
    ...lineOrigin(file),
  });
  let event: string | undefined;
  for (const { 0: token, index } of file.text.matchAll(COMMENT_OR_STRING)) {
    if (token.startsWith("/")) continue;
    const [before, inner] = [file.text.slice(Math.max(0, index - 40), index), token.slice(1, -1)];
    if (REGISTERING.test(before)) event = inner;
    if (event && !mod.events.has(event)) mod.events.set(event, at(index));
    for (const { 1: stretch = "", index: offset } of inner.matchAll(STRETCH)) {
      const words = stretch.replace(/\\(\W)/g, "$1").trim();
      if (words) mod.literals.push({ words, event, isSought: SEEKING.test(before), source: at(index + 1 + offset) });
    }
  }
}

export const isModule = ({ role, path }: HarnessFile): boolean =>
  role === "hook_script" && /\.[cm]?[jt]sx?$/.test(path);

const byFiles = new WeakMap<HarnessFile[], Mod[]>();

export function modsIn(files: HarnessFile[]): Mod[] {
  return remembered(byFiles, files, () => {
    const hasModules = ({ role, text }: HarnessFile): boolean =>
      role === "plugin" && list(object(parseJson(text)).modules).length > 0;
    return [...new Set(files.filter(hasModules).flatMap(({ plugin }) => plugin ?? []))].map((name) => {
      const mod: Mod = { name, events: new Map(), literals: [] };
      for (const file of files) if (file.plugin === name && isModule(file)) readModule(mod, file);
      return mod;
    });
  });
}

/** Where it registers for one of the events, by name or by a wildcard. */
export function handlerOf(mod: Mod, events: string[]): Source | undefined {
  const names = events.flatMap((event) => [event, event.replace(/\w+$/, "*"), "*"]);
  return names.map((name) => mod.events.get(name)).find(Boolean);
}

/** A word or two could stand in any text. A character outside ASCII says more than one within. */
export function isTelling({ words, isSought }: Literal): boolean {
  const wide = words.replace(/[\0-\u2e7f]/g, "").length;
  return !isSought && words.length + 2 * wide >= 14 && (wide > 0 || /\S\s+\S/.test(words));
}
