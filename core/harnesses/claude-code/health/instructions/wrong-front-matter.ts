import type { HarnessFile } from "../../../../model/evidence";
import type { Severity } from "../../../../model/health";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import type { JsonObject } from "../../../../util/json";
import { bodyStart } from "../../../../util/markdown-file";
import { baseName, preview } from "../../../../util/text";
import { clientFrontMatter } from "../../common/front-matter";
import { isNeverLoaded } from "./glob-matches-nothing";

interface Key {
  name: string;
  /** What other tools and other kinds of file call it, in lower case and without separators. */
  aliases?: string[];
  severity: Severity;
  without: string;
}

const SKILL_KEYS: Key[] = [
  { name: "allowed-tools", aliases: ["tools"], severity: "warning", without: "these tools are not approved for it" },
  { name: "disable-model-invocation", severity: "error", without: "the model can still call it" },
];
const KINDS: Partial<Record<HarnessFile["role"], { keys: Key[]; unread: string }>> = {
  rule: {
    keys: [
      {
        name: "paths",
        aliases: ["path", "globs", "glob", "applyto", "appliesto"],
        severity: "error",
        without: "the rule is loaded in every session",
      },
    ],
    unread: "the rule is loaded in every session",
  },
  agent: {
    keys: [
      { name: "tools", aliases: ["allowedtools"], severity: "error", without: "the agent has every tool" },
      { name: "disallowedTools", severity: "error", without: "the agent still has these tools" },
    ],
    unread: "the agent is not loaded",
  },
  skill: { keys: SKILL_KEYS, unread: "the skill is listed without its description and settings" },
  command: { keys: SKILL_KEYS, unread: "the command is listed without its description and settings" },
};
const KNOWN_FIELD = /^(name|description|paths|tools|allowed-tools|argument-hint|model):/;
/** How far down a block of fields still looks like front matter, and not like a sample of some. */
const MAX_LINES_ABOVE = 5;

type Fault = Omit<Detection, "path" | "evidence">;

function misnamed({ path }: HarnessFile, lines: string[], fields: JsonObject, key: Key): Fault[] {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const written = Object.keys(fields).find((name) => [bare(key.name), ...(key.aliases ?? [])].includes(bare(name)));
  if (!written || key.name in fields) return [];
  const value = String(fields[written] ?? "");
  // These ask for what happens anyway.
  if (/^(false|\*|\*\*(\/\*)?|)$/.test(value) || (key.name === "paths" && fields.alwaysApply === true)) return [];
  const line = lines.findIndex((text) => text.startsWith(`${written}:`)) + 1;
  const [before, after] = [`${written}:`, `${key.name}:`];
  // To rename `tools` in a skill would approve what its writer may have meant only to limit it to.
  const isUnclear = written === "tools" && key.name === "allowed-tools";
  return [
    {
      severity: isUnclear ? "info" : key.severity,
      line: line || 1,
      about: written,
      message: `Claude Code does not read \`${before}\` here, so ${key.without}.`,
      fix: `Write \`${after}\` instead.`,
      repair: line > 0 && !isUnclear ? { kind: "replace", path, line, before, after } : undefined,
    },
  ];
}

function misplaced(lines: string[], unread: string): Fault[] {
  const start = lines.slice(0, MAX_LINES_ABOVE + 1).findIndex((text) => text.trim() === "---");
  const isSample = lines.slice(0, start).some((text) => /^(```|~~~)/.test(text));
  if (start < 0 || isSample || !KNOWN_FIELD.test(lines[start + 1] ?? "")) return [];
  const [fault, fix] =
    start > 0
      ? ["does not start on the first line", "Move what is above it to below it."]
      : ["is not closed", "End it with a line of three dashes."];
  return [
    { severity: "error", line: start + 1, about: fault, message: `The front matter ${fault}, so ${unread}.`, fix },
  ];
}

function unnamed({ path }: HarnessFile, fields: JsonObject): Fault[] {
  const missing = ["name", "description"].filter((key) => !fields[key]).join(" and ");
  // Notes that are kept among the agents have none of an agent's fields.
  const isAgent = ["name", "description", "tools", "model"].some((key) => key in fields);
  if (!missing || !isAgent || /^(readme|_)/i.test(baseName(path))) return [];
  const message = `The agent has no ${missing}, so it is not loaded.`;
  return [{ severity: "error", line: 1, about: missing, message, fix: `Give its ${missing} in the front matter.` }];
}

function faultsOf(file: HarnessFile, lines: string[]): Fault[] {
  const { keys = [], unread = "" } = KINDS[file.role] ?? {};
  const hasPaths = lines.some((text) => text.startsWith("paths:"));
  const { fields, brokenAt } = clientFrontMatter(file.text);
  const isUnread = brokenAt !== undefined || bodyStart(file.text) === 0;
  if (isUnread && file.role === "rule" && !hasPaths) return [];
  if (bodyStart(file.text) === 0) return misplaced(lines, unread);
  if (!brokenAt) {
    const unloaded = file.role === "agent" ? unnamed(file, fields) : [];
    return unloaded.length > 0 ? unloaded : keys.flatMap((key) => misnamed(file, lines, fields, key));
  }
  // Between two horizontal rules there may be plain text.
  if (!lines.some((text) => KNOWN_FIELD.test(text))) return [];
  const message = `The front matter is not valid YAML, so ${unread}.`;
  const fix = "Put the value in quotes, or write it as an indented block after `|`.";
  return [{ severity: "error", line: brokenAt, about: "YAML", isUnread: true, message, fix }];
}

/** Renaming the key must not turn a rule that is always loaded into one that never is. */
function withSafeRepair(fault: Fault, { role, scope, text }: HarnessFile, subject: Subject): Fault {
  const { repair } = fault;
  if (role !== "rule" || scope !== "project" || repair?.kind !== "replace") return fault;
  if (!isNeverLoaded(text.replace(`\n${repair.before}`, `\n${repair.after}`), subject)) return fault;
  return { ...fault, fix: `${fault.fix} Correct its globs too, as no file matches them.`, repair: undefined };
}

function bareReturns({ role }: HarnessFile): Fault {
  const message = `The lines of this file end in CR alone, so ${KINDS[role]?.unread}.`;
  return { severity: "error", line: 1, about: "CR", message, fix: "Save it with LF or CRLF line endings." };
}

export const wrongFrontMatter: Check = {
  name: "wrong-front-matter",
  title: "Wrong front matter",
  description:
    "The front matter of a rule, skill, command or agent does not do what it says: a key has another tool's name (`globs` for `paths`, `allowed_tools` for `allowed-tools`, `allowed-tools` for an agent's `tools`), the block is not closed or not on the first line, its YAML cannot be read, its lines end in CR alone, or an agent lacks its name or description. YAML that Claude Code fixes by itself, such as a colon in a one-line description, and keys of your own are not reported.",
  reads: "files",
  run: (subject) =>
    subject.files
      .filter(({ role, path }) => role in KINDS && path.endsWith(".md"))
      .flatMap((file) => {
        const end = bodyStart(file.text);
        const lines = end ? file.text.slice(0, end).split(/\r?\n/) : file.text.split(/\r?\n/, 20);
        const own = end > 0 && subject.endInCr?.includes(file.path) ? [bareReturns(file)] : [];
        return [...own, ...faultsOf(file, lines)].map((fault) => ({
          ...withSafeRepair(fault, file, subject),
          path: file.path,
          evidence: preview(lines[(fault.line ?? 1) - 1] ?? ""),
        }));
      }),
};
