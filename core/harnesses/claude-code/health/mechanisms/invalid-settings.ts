import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { HarnessFile } from "../../../../model/evidence";
import type { Check, Detection } from "../../../../model/interfaces/check";
import { isObject, object, parseJson } from "../../../../util/json";
import { lineAt } from "../../../../util/markdown-file";
import { type Declaration, declarationsOf, isServerList, jsonDeclaration } from "../../common/declarations";
import { EVENTS } from "./events";
import { merged, placeIn } from "./findings";
import { GUARDING_EVENTS, hooksMisfits, type Misfit, serverMisfits, settingsMisfits } from "./settings-shape";

/** Where the keys belong that are often written at the top. */
const HOMES = new Map([
  ...[...EVENTS].map((event): [string, string] => [event, '"hooks"']),
  ...["allow", "ask", "deny", "defaultMode", "additionalDirectories"].map((key): [string, string] => [
    key,
    '"permissions"',
  ]),
  ["allowedTools", '"permissions", as "allow"'],
  ["disallowedTools", '"permissions", as "deny"'],
  ["mcpServers", ".mcp.json"],
]);
const SPELLINGS: [written: RegExp, meant: string][] = [
  [/^hooks?$/i, "hooks"],
  [/^permissions?$/i, "permissions"],
  [/^permissions\.allow(ed|_?list)?$/i, "allow"],
  [/^permissions\.(deny(_?list)?|denied|disallow(ed)?|block(ed)?)$/i, "deny"],
];

function syntaxError(file: HarnessFile): Detection {
  const errors: ParseError[] = [];
  parseTree(file.text, errors, { disallowComments: true });
  const [first] = errors;
  const offset = first?.offset ?? 0;
  const before = file.text.slice(0, offset).trimEnd();
  const name = first ? printParseErrorCode(first.error) : "ObjectExpected";
  const isTrailing = before.endsWith(",") && /[\]}]/.test(file.text.charAt(offset));
  const words = name.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
  const about = isTrailing ? "a trailing comma" : name === "InvalidCommentToken" ? "a comment" : words;
  return {
    severity: "error",
    ...placeIn(file, lineAt(file.text, isTrailing || name === "CommaExpected" ? before.length : offset)),
    about,
    isUnread: true,
    message: `This is not a valid JSON object (${about}), so Claude Code skips the whole file.`,
    fix: "Correct it. Neither comments nor trailing commas are allowed.",
  };
}

/** Only the last of a repeated key counts. */
function overwritten(file: HarnessFile, node: Node | undefined): Detection[] {
  const children = node?.children ?? [];
  const keyOf = (property: Node): string => String(property.children?.[0]?.value);
  const spelt = ({ offset, length }: Node): string => file.text.slice(offset, offset + length);
  const last = new Map(node?.type === "object" ? children.map((property) => [keyOf(property), property]) : []);
  return children.flatMap((child): Detection[] => {
    const [key, kept = child] = [keyOf(child), last.get(keyOf(child))];
    if (kept === child) return overwritten(file, child);
    if (spelt(kept) === spelt(child) || /^[_$/#]|comment/i.test(key)) return [];
    const message = `"${key}" comes again on line ${lineAt(file.text, kept.offset)}, so this one is ignored.`;
    const place = placeIn(file, lineAt(file.text, child.offset));
    return [{ severity: "error", ...place, about: key, message, fix: "Merge the two." }];
  });
}

function misplaced({ file, values, lineOf }: Declaration): Detection[] {
  const keys = [...Object.keys(values).map((key) => [key]), ["permissions", "hooks"]];
  return keys.flatMap((at): Detection[] => {
    const [key = "", inner] = at;
    const [value, home] = inner ? [object(values[key])[inner], "the top level"] : [values[key], HOMES.get(key)];
    if (!home || Object.keys(value ?? {}).length === 0) return [];
    const effect = GUARDING_EVENTS.includes(key) ? "skips the whole file" : "ignores it";
    const about = at.join(".");
    const message = `"${about}" does not belong here, so Claude Code ${effect}.`;
    return [{ severity: "error", ...placeIn(file, lineOf(at)), about, message, fix: `Move it to ${home}.` }];
  });
}

function misspelt({ file, values, lineOf }: Declaration): Detection[] {
  const keys = [
    ...Object.keys(values).map((key) => [key]),
    ...Object.keys(object(values.permissions)).map((key) => ["permissions", key]),
  ];
  return keys.flatMap((at): Detection[] => {
    const about = at.join(".");
    const meant = SPELLINGS.find(([written]) => written.test(about))?.[1];
    if (!meant || meant === at.at(-1)) return [];
    const message = `Claude Code does not know "${about}", and ignores what it holds.`;
    return [{ severity: "error", ...placeIn(file, lineOf(at)), about, message, fix: `Write "${meant}".` }];
  });
}

function rejected({ file, lineOf }: Declaration, { at, wanted, loses, isMissing }: Misfit): Detection {
  const about = at
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
    .join("")
    .slice(1);
  const lost = file.role === "settings" ? loses : "these hooks";
  const isFlat = wanted === "a list of hooks";
  return {
    severity: "error",
    ...placeIn(file, lineOf(at)),
    about,
    message: `${about} is ${isMissing ? "missing" : `not ${wanted}`}, so Claude Code skips ${lost}.`,
    fix: `Make "${at.findLast((key) => typeof key === "string")}" ${wanted}.`,
    snippet: isFlat ? JSON.stringify({ matcher: "…", hooks: [{ type: "command", command: "…" }] }) : undefined,
  };
}

function faultsIn(file: HarnessFile): Detection[] {
  if (file.text.trim() === "") return [];
  if (!isObject(parseJson(file.text))) return [syntaxError(file)];
  const declared = jsonDeclaration(file);
  const misfits = (isServerList(file) ? serverMisfits : settingsMisfits)(declared.values);
  return [
    ...overwritten(file, parseTree(file.text)),
    ...(isServerList(file) ? [] : [...merged(misplaced(declared), ({ fix }) => fix), ...misspelt(declared)]),
    ...reported(declared, misfits),
  ];
}

/** Of a mistake that is repeated, the one that costs most is named. */
function reported(declared: Declaration, misfits: Misfit[]): Detection[] {
  const gravestFirst = misfits.toSorted((a, b) => Number(a.loses === "this entry") - Number(b.loses === "this entry"));
  return merged(
    gravestFirst.map((misfit) => rejected(declared, misfit)),
    ({ fix }) => fix,
  );
}

export const invalidSettings: Check = {
  name: "invalid-settings",
  title: "Invalid settings",
  description:
    "A settings file or `.mcp.json` is not strict JSON, repeats a key, misspells `hooks` or `permissions`, has a key in the wrong place, or has a value or hook of the wrong shape. Most of these make Claude Code skip the whole file, with its hooks and deny rules. It is silent on keys that it does not know.",
  reads: "files",
  run: ({ files }) => [
    ...files.filter(({ role }) => role === "settings").flatMap(faultsIn),
    ...declarationsOf(files.filter(({ role }) => role !== "settings")).flatMap((declared) =>
      reported(declared, hooksMisfits(declared.values)),
    ),
  ],
};
