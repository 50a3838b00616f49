import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { groupBy } from "../../../../util/collections";
import { type PermissionRule, readPermissions } from "../../permissions";
import { PARAMETER } from "../../permissions/tools";
import { respelt, TOOLS } from "./events";
import { merged, placeIn, replacing } from "./findings";
import { type Fault, faultOfExactCommand, faultOfMcpName, faultOfPath } from "./rule-reach";

const COMMENT = /^\s*(\/\/|#|_|-{2}|={2})/;
const FORM: Fault = { why: "a rule has the form Tool or Tool(pattern)", fix: 'Write it as in "Bash(npm test)".' };
const PATH_TOOLS = new Map([
  ...["Write", "MultiEdit", "NotebookEdit"].map((tool): [string, string] => [tool, "Edit"]),
  ["Glob", "Read"],
]);

/** No fix may widen a rule on a parameter to the whole tool. */
function faultOfBrackets({ tool, pattern, behavior }: PermissionRule): Fault | undefined {
  if (pattern === undefined) return { why: "a rule for a whole MCP tool takes no brackets", mended: tool };
  if (behavior === "allow")
    return {
      why: "only a deny or ask rule can name an MCP tool's parameter",
      fix: `Remove it, or allow ${tool} and add ask rules for the values that need approval.`,
    };
  if (!PARAMETER.test(pattern))
    return { why: "the brackets must hold a parameter's name and its value", mended: `${tool}(PARAMETER:${pattern})` };
  return /^mcp__[^*]+__[^*]+$/.test(tool)
    ? undefined
    : { why: "a rule on a parameter must name one tool", fix: "Write one such rule for each of the server's tools." };
}

function faultOfName(rule: PermissionRule, all: PermissionRule[]): Fault | undefined {
  const { tool, text, behavior } = rule;
  const [, named, rest] = text.match(/^([A-Z]\w+):(.+)$/) ?? [];
  if (named) return { why: FORM.why, mended: rest === "*" ? named : `${named}(${rest})` };
  if (text === tool && /^mcp__.*[^\w*-]/.test(tool)) return faultOfMcpName(rule, all);
  if (behavior === "allow" && tool.includes("*") && !/^mcp__[^*]+__/.test(tool))
    return { why: "an allow rule cannot have a wildcard for the tool or server", fix: "Name each tool or server." };
  if (tool.startsWith("mcp__")) return text === tool ? undefined : faultOfBrackets(rule);
  const meant = respelt(tool, TOOLS);
  if (meant && meant !== tool)
    return { why: "the tool's name is misspelt", mended: text.replace(tool, meant), isSure: true };
  return /^[a-z][^_*]*$|^[./~]/.test(tool) ? FORM : undefined;
}

function faultOfPattern(rule: PermissionRule, all: PermissionRule[], subject: Subject): Fault | undefined {
  const { tool, pattern, behavior } = rule;
  if (pattern === undefined || tool.startsWith("mcp__")) return undefined;
  if (/\)\s*,\s*[A-Z]\w+\(/.test(pattern))
    return { why: "it holds several rules", fix: "Make each a string of its own." };
  if (tool === "WebFetch" && !/^domain:(?!\w+:\/\/)/.test(pattern)) {
    const host = pattern.replace(/^(domain:|url:)?(\w+:\/\/)?/, "").split("/", 1)[0];
    return { why: "WebFetch takes domain: and a host", mended: `WebFetch(domain:${host})` };
  }
  if (tool === "WebSearch" && /[*?]/.test(pattern)) return { why: "WebSearch takes no wildcard", mended: tool };
  // An allow rule of this form is one that the client wrote, for a command with a glob in it.
  if (tool === "Bash" && behavior !== "allow" && pattern.endsWith(":*") && /\*[^*\w]*\w/.test(pattern))
    return { why: "before a final :*, a * stands only for itself", mended: `Bash(${pattern.slice(0, -2)}*)` };
  if (tool === "Bash" && pattern === ":*") return { why: "it names no command", mended: tool };
  if (tool === "Bash") return faultOfExactCommand(rule, all);
  const counting = PATH_TOOLS.get(tool);
  if (!counting && tool !== "Read" && tool !== "Edit") return undefined;
  if (pattern.includes(":*")) return { why: ":* is for commands only", fix: "Use * or ** in a path." };
  if (!counting) return faultOfPath(rule, subject);
  const coversIt = (other: PermissionRule): boolean =>
    other.behavior === behavior &&
    [undefined, "**", pattern].includes(other.pattern) &&
    (other.tool === counting || (behavior === "deny" && other.tool === "Read"));
  // Searching the project needs no allow rule.
  if (all.some(coversIt) || (tool === "Glob" && behavior === "allow")) return undefined;
  const mended = `${counting}(${pattern})`;
  return { why: "only Read and Edit rules take a path", mended };
}

/** The rules of one file that share a fault. A line's number does not tell of a second rule on that line. */
function asOneFinding(alike: Detection[]): Detection[] {
  const hidden = alike.filter(({ line, about }, index) => line === alike[index - 1]?.line && about !== alike[0]?.about);
  const more = hidden.length > 0 ? ` The same holds for ${hidden.map(({ about }) => about).join(", ")}.` : "";
  return merged(alike, () => "").map((first) => ({ ...first, message: first.message + more }));
}

export const malformedPermissionRule: Check = {
  name: "malformed-permission-rule",
  title: "Permission rule with no effect",
  description:
    "Claude Code skips a rule or can never match it: `bash(ls)`, `Write(.env)`, `WebFetch(https://…)`, `Read(/Users/…)`, `mcp__wiki__:*` and the like. It is an error for a deny or ask rule, and a warning for an allow rule. A rule such as `Bash(git)`, which matches only the bare word, is a warning. It is silent where another rule does the same job.",
  reads: "files",
  run: (subject) => {
    const { rules, problems } = readPermissions(subject.files);
    const faulty = [
      ...problems.flatMap(({ rule, ...place }) => (rule ? { ...place, text: rule, fault: FORM } : [])),
      ...rules.map((rule) => ({ ...rule, fault: faultOfName(rule, rules) ?? faultOfPattern(rule, rules, subject) })),
    ];
    const found = faulty.flatMap(({ path, line = 1, behavior, text, fault }): Detection[] => {
      const file = subject.files.find((other) => other.path === path);
      if (!file || !fault || COMMENT.test(text)) return [];
      const { why, fix, mended = "", isSure, severity, effect = "has no effect" } = fault;
      return [
        {
          severity: severity ?? (behavior === "allow" ? "warning" : "error"),
          ...placeIn(file, line),
          about: text,
          message: `The ${behavior} rule ${text} ${effect}, as ${why}.`,
          fix: fix ?? `Write ${mended}.`,
          repair: isSure ? replacing(file, line, `"${text}"`, `"${mended}"`) : undefined,
        },
      ];
    });
    const byFault = groupBy(found, ({ path, message, about }) => `${path}\0${message.replace(about, "")}`);
    return [...byFault.values()].flatMap(asOneFinding);
  },
};
