import { hookGroups } from "../../../../model/hook-definitions";
import type { Check, Detection } from "../../../../model/interfaces/check";
import { attempt } from "../../../../util/attempt";
import { text } from "../../../../util/json";
import { declarationsOf } from "../../common/declarations";
import { EVENTS, respelt, TOOL_EVENTS, TOOLS } from "./events";
import { mergedUnlessRepaired, placeIn, replacing } from "./findings";
import { hooksOf } from "./hooks";

type Fault = Pick<Detection, "severity" | "message" | "fix"> & { mended?: string };

const VALUES = new Map([
  ["SessionStart", ["startup", "resume", "clear", "compact", "fork"]],
  ["SessionEnd", ["clear", "resume", "logout", "prompt_input_exit", "bypass_permissions_disabled", "other"]],
  ["Setup", ["init", "maintenance"]],
  ["PreCompact", ["manual", "auto"]],
  ["PostCompact", ["manual", "auto"]],
]);
const IGNORES_MATCHER = ["UserPromptSubmit", "Stop"];
/** Such a matcher is a list of whole names. Any other is a regular expression. */
const NAME_LIST = /^[\w\s|,-]+$/;
/** Signs of a rule, a path or a comparison. No tool that is added later could match those either. */
const BEYOND_A_NAME = /^[A-Z]\w+(\(|\.[*+]\w)|[ /="]|\\[.(s]|(?<!\?):/;
const BY_NAME = 'A matcher sees only the tool\'s name. Give each hook an "if" such as "Bash(git *)" for the rest.';

function compile(pattern: string): RegExp | undefined {
  return attempt(() => new RegExp(pattern));
}

function never(part: string, event: string, fix: string, mended?: string): Fault {
  return { severity: "error", message: `"${part}" in this ${event} matcher never matches.`, fix, mended };
}

function faultOfNames(matcher: string, event: string, known: string[]): Fault | undefined {
  const names = matcher.split(/[|,]/).flatMap((name) => name.trim() || []);
  const isForTools = TOOL_EVENTS.has(event);
  const mend = (name: string): string => {
    const meant = isForTools && /^mcp__(?!.*__.)/.test(name) ? `${name.replace(/_+$/, "")}__.*` : respelt(name, known);
    return meant && !names.includes(meant) ? meant : name;
  };
  const wrong = names.find((name) => mend(name) !== name);
  const mended = names.map(mend).join("|");
  if (wrong) return never(wrong, event, `Write "${mended}".`, mended);
  const mayMatch = (name: string): boolean => (isForTools ? /^([A-Z]\S*|mcp__\S+)$/.test(name) : known.includes(name));
  if (names.length === 0 || names.some(mayMatch)) return undefined;
  return never(matcher, event, isForTools ? 'Name tools, as in "Edit|Write".' : `Use one of ${known.join(", ")}.`);
}

function faultOfPattern(matcher: string, event: string, known: string[]): Fault | undefined {
  const isForTools = TOOL_EVENTS.has(event);
  const fix = isForTools ? BY_NAME : `Use one of ${known.join(", ")}.`;
  if (!compile(matcher))
    return {
      severity: "error",
      message: `The matcher "${matcher}" is no valid regular expression, so it never matches.`,
      fix,
    };
  // Such a pattern could take very long, even on a short name.
  if (/\)[*+{]/.test(matcher) || matcher.split(/[*+?{]/).length > 7) return undefined;
  if (isForTools && /==.*\|\|/.test(matcher))
    return {
      severity: "error",
      message: "This matcher is read as a regular expression, in which || matches every tool.",
      fix,
    };
  const isDead = (pattern: string): boolean => !known.some((name) => compile(pattern)?.test(name) ?? true);
  if (!isForTools) return isDead(matcher) ? never(matcher, event, fix) : undefined;
  const dead = matcher
    .split(/\|(?![^(]*\))/)
    .find((part) => isDead(part) && BEYOND_A_NAME.test(part) && !/^\^?mcp__|\?[!<]|\[/.test(part));
  return dead ? never(dead, event, fix) : undefined;
}

function faultOf(matcher: string, event: string): Fault | undefined {
  if (/^(\.?\*|\.\+)$/.test(matcher)) return undefined;
  if (IGNORES_MATCHER.includes(event))
    return /\w/.test(matcher) && respelt(matcher, [event, "all", "always"]) === undefined
      ? {
          severity: "warning",
          message: `${event} ignores its matcher, so these hooks run every time.`,
          fix: "Remove the matcher, and let the hook test its input.",
        }
      : undefined;
  const known = TOOL_EVENTS.has(event) ? TOOLS : VALUES.get(event);
  return known && (NAME_LIST.test(matcher) ? faultOfNames : faultOfPattern)(matcher, event, known);
}

export const deadMatcher: Check = {
  name: "dead-matcher",
  title: "Hook matcher that cannot match",
  description:
    "A matcher has a tool's name in the wrong case, a permission rule such as `Bash(git *)`, an invalid regular expression, an MCP server without `__.*`, or a value that its event never has; or its event ignores it. A hook's `if` is checked too. It is silent on tools that it merely does not know.",
  reads: "files",
  run: (subject) => {
    const matchers = declarationsOf(subject.files).flatMap(({ file, values, lineOf }) =>
      hookGroups(values).flatMap(({ event, matcher, hooks, at }) => {
        const found = matcher && hooks.length > 0 && EVENTS.has(event) ? faultOf(matcher, event) : undefined;
        if (!matcher || !found) return [];
        const [{ mended, ...fault }, line] = [found, lineOf([...at, "matcher"])];
        const repair = mended === undefined ? undefined : replacing(file, line, matcher, mended);
        return { ...fault, ...placeIn(file, line), about: matcher, repair };
      }),
    );
    const conditions = hooksOf(subject).flatMap(({ event, fields, file, lineOf }): Detection[] => {
      const about = text(fields.if);
      const isForTools = TOOL_EVENTS.has(event);
      if (!about || (isForTools && !/\)\s*(\|+|,|&&)\s*[A-Z]\w+\(/.test(about))) return [];
      const message = `This hook never runs: "if" ${isForTools ? "takes just one rule" : `is for tool calls, and ${event} has none`}.`;
      const fix = isForTools ? "Write a hook for each rule." : 'Remove "if", and let the hook test its input.';
      return [{ severity: "error", ...placeIn(file, lineOf("if")), about, message, fix }];
    });
    return mergedUnlessRepaired([...matchers, ...conditions], ({ fix }) => fix);
  },
};
