// Which hook gave a reason, going by the strings in its scripts. A script may escape them, or fill values into them.

import { sum } from "../util/collections";
import { remembered } from "../util/memo";
import { baseName, escapeRegExp, scriptNameIn } from "../util/text";
import type { HarnessFile } from "./evidence";
import type { HookDefinition } from "./hook-definitions";

/** Less than this, such as "not allowed", may stand in any script. */
const TELLING_WEIGHT = 12;
/** A reason is on record only up to some length, so the start of a long string must do. */
const MAX_STRING_CHARS = 120;
const COMMENT = /^[ \t]*(?:#|\/\/|\/\*|\* ).*/gm;
/** A quote, a line's end, or the place of a value: `%s`, `$name`, `${…}`, `$(…)`, `{name}`, and jq's `\(…)`. */
const BREAK =
  /\\*["'`]|\\+[nrt]|[\r\n]|%(?:\(\w+\))?[-\d.]{0,6}[a-z]|\$\w+|[$\\]\([^()\n]{0,200}\)|[$#]?\{[^{}\n"]{0,200}\}|[\\{}]/;
/** A character of these scripts says as much as several letters. */
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const LETTER = /[\p{L}\p{N}]/u;

function weightOf(text: string): number {
  return text.length + 2 * (text.match(DENSE)?.length ?? 0);
}

function unescaped(source: string): string {
  return source
    .replace(COMMENT, "")
    .replace(/\\{1,4}u([\da-f]{4})/gi, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\{1,4}([/!$])/g, (_escape, char: string) => (char === "$" ? "\n" : char));
}

interface Written {
  source: string;
  strings: string[];
}

function writtenIn(text: string): Written {
  const source = unescaped(text);
  const strings = source.split(BREAK).map((piece) => piece.trim().slice(0, MAX_STRING_CHARS));
  return { source, strings: [...new Set(strings)].filter((piece) => LETTER.test(piece)) };
}

const byHook = new WeakMap<HookDefinition, Written>();

/** Its command, its scripts, and the recorded scripts that those source or import. */
function writtenBy(hook: HookDefinition, files: HarnessFile[]): Written {
  return remembered(byHook, hook, () => {
    const isUsed = ({ path, role, scope, plugin }: HarnessFile): boolean => {
      const name = baseName(path);
      const use = new RegExp(
        `/${escapeRegExp(name)}|(import|from|require)[ ("'./]+${escapeRegExp(name.replace(/\.\w+$/, ""))}\\b`,
      );
      return (
        role === "hook_script" &&
        hook.scripts.some(
          (own) => own.scope === scope && own.plugin === plugin && use.test(own.text.replace(COMMENT, "")),
        )
      );
    };
    const scripts = new Set([...hook.scripts, ...files.filter(isUsed)]);
    return writtenIn([hook.command, ...[...scripts].map(({ text }) => text)].join("\n"));
  });
}

/** Where it stands as whole words. */
function standsIn(reason: string, piece: string): number {
  const at = reason.indexOf(piece);
  const isJoined = (edge: number): boolean => edge > 0 && /^[a-z\d]{2}$/i.test(reason.slice(edge - 1, edge + 1));
  return at < 0 || isJoined(at) || (piece.length < MAX_STRING_CHARS && isJoined(at + piece.length)) ? -1 : at;
}

/** How much of the reason it wrote, or 0 where that is too little to tell by. */
function shareOf({ source, strings }: Written, reason: string, given: string): number {
  const isPhrase = (piece: string): boolean => /\S\s+\S/.test(piece) || weightOf(piece) > piece.length;
  const lines = reason.split("\n").map((line) => line.trim());
  // A hook may quote the call, and another may hold the same words as a pattern to look for.
  const own = [...strings, ...lines.filter((line) => weightOf(line) >= TELLING_WEIGHT && source.includes(line))].filter(
    (piece) => standsIn(reason, piece) >= 0 && !given.includes(piece),
  );
  const covering = (pieces: string[]): string[] => {
    const chars = reason.split("");
    for (const piece of pieces) chars.fill("\0", standsIn(reason, piece), standsIn(reason, piece) + piece.length);
    return chars.join("").split("\0");
  };
  const weigh = (pieces: string[]): number => weightOf(reason) - sum(covering(pieces), weightOf);
  const rest = covering(own).flatMap((part) => part.match(/[\p{L}\p{N}]+/gu) ?? []);
  const isAllExplained = rest.every((word) => given.includes(word) || /^\d+$/.test(word));
  return isAllExplained || weigh(own.filter(isPhrase)) >= TELLING_WEIGHT ? weigh(own) : 0;
}

/** The hooks that wrote the most of it. `given` is what they were told of the call, and may have filled in. */
export function writersOf(
  reason: string,
  given: string,
  hooks: HookDefinition[],
  files: HarnessFile[],
): HookDefinition[] {
  const shares = hooks.map((hook) => shareOf(writtenBy(hook, files), reason.trim(), given));
  const most = Math.max(1, ...shares);
  return hooks.filter((_hook, index) => shares[index] === most);
}

/** Python and dash exit with 2 when a hook's script is missing, which a client takes for a refusal. */
export function isUnstarted(text: string): boolean {
  return /can't open file '.+': \[Errno 2\]|sh: \d+: (?:cannot open .+: No such file|Can't open )|Can't open perl script|Failed to spawn: `/.test(
    text,
  );
}

/** A hook that breaks may exit as one that blocks does. Its error then points into its own script. */
export function isOwnError(printed: string, command = ""): boolean {
  const script = scriptNameIn(command);
  const place = script && escapeRegExp(script);
  const pointer = `^\\s*at .{0,300}\\b${place}:\\d|\\b${place}"?[:,] line \\d|\\b${place}: \\d+: |^usage: ${place}`;
  return Boolean(place) && new RegExp(pointer, "m").test(printed);
}
