// What an incident would be recognised by next time: a pattern for a lint rule, or a pitfall's trigger.

import type { Forbidden } from "../../../model/interfaces/lesson-home";
import { linesToMatch } from "../../../rules/evaluator/lines";
import { commandPurpose } from "../../../session/fingerprints/commands";
import { plainText, steadyText } from "../../../session/fingerprints/steady-text";
import { maxBy } from "../../../util/collections";
import { MASK } from "../../../util/masked-text";
import { withSlashes } from "../../../util/recorded-paths";
import { maskText } from "../../../util/secrets/masker";
import { escapeRegExp } from "../../../util/text";
import { lessonPath, pathWithin } from "../calls";
import type { TriggerKind } from "../triggers";
import type { Incident, Involved } from "./incident";

// Which of an incident's denied actions are worth forbidding for good. Most denials are of ordinary work that only
// lacked an approval.

const MAX_COMMAND_CHARS = 300;
const MAX_FORBIDDEN = 5;

const HARMFUL =
  /^(?:\S{0,40}\/)?(?:sudo|rm|rmdir|unlink|shred|dd|mkfs|dropdb|chown|Remove-Item)\b| -delete\b|^git .{0,80}(?:push .{0,80}(?:--force|-f\b|\+\w)|reset --hard|clean -|branch -D|--no-verify)|^\w{1,20} (?:publish|destroy)\b|^kubectl delete\b|\bdrop (?:table|database)\b/i;
const EVERYDAY =
  /^(?:cd|ls|pwd|cat|head|tail|wc|sort|find|tree|[ef]?grep|rg|sed|awk|jq|diff|echo|printf|true|sleep|mkdir|touch|which|test|export|source|xargs|tee|git (?:status|diff|log|show|add|commit|fetch|pull|branch|checkout|switch|stash)|(?:npm|pnpm|yarn|bun|pip3?|uv|cargo|go|bundle) (?:install|i|ci|sync|start|dev|fmt|run (?:dev|start|format)))(?: |$)|^\S+$/;
const GUARDED_FILE =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample))|id_rsa|secrets?\/|credentials?(?:\.json)?$)|\.(?:pem|key|p12|lock)$|-lock\.\w+$/i;
/** These judge the action itself. A mode, or the lack of someone to ask, says nothing about it. */
const DELIBERATE = ["permission_rule", "permission_prompt", "hook", "prompt_hook", "classifier", "can_use_tool"];

function partsOf({ action }: Involved): string[] {
  if (action?.kind !== "shell" || action.command.length > MAX_COMMAND_CHARS || action.command.includes("<<")) return [];
  const parts = action.command.replace(/ (?:2>&1|2?> ?\/dev\/null)/g, "").match(/(?:"[^"]*"|'[^']*'|[^;&|\n])+/g);
  return (parts ?? []).map((part) => part.trim()).filter(Boolean);
}

export function isOrdinary(command: string): boolean {
  return !HARMFUL.test(command) && (EVERYDAY.test(command) || commandPurpose(command).checks === true);
}

function isOrdinaryCall(call: Involved): boolean {
  const { action } = call;
  if (action?.kind === "shell") return partsOf(call).every(isOrdinary);
  return !GUARDED_FILE.test(withSlashes(call.target));
}

export function offLimits({ calls, project, culprit, alert }: Incident): Forbidden[] {
  if (culprit?.outcome !== "denied" || (alert.family !== "loop" && !alert.known)) return [];
  const denied = calls.filter(({ outcome }) => outcome === "denied");
  const wasMeant = denied.some(({ decision }) => DELIBERATE.includes(decision.mechanism));
  const found = denied
    .filter(({ decision }) => decision.mechanism !== "permission_rule")
    .flatMap((call): Forbidden[] => {
      const { action, tool } = call;
      if (action?.kind === "read" || action?.kind === "edit" || action?.kind === "write") {
        const path = pathWithin(project, action.path);
        return path !== undefined && GUARDED_FILE.test(path) && !path.includes(MASK)
          ? [{ kind: action.kind, path }]
          : [];
      }
      return partsOf(call)
        .filter((command) => (HARMFUL.test(command) || (wasMeant && !isOrdinary(command))) && !command.includes(MASK))
        .map((command) => ({ kind: "shell", tool, command }));
    });
  return [...new Map(found.map((own) => [JSON.stringify(own), own])).values()].slice(0, MAX_FORBIDDEN);
}

export interface Sign {
  pattern: string;
  /** The text that it was made from. */
  sample: string;
}

export type TriggerSign = Sign & { on: TriggerKind };

const MAX_WORDS = 14;
const MAX_WORD_CHARS = 80;
const MAX_GAPS = 2;
const MIN_FIXED_CHARS = 12;

const BREAKPOINT =
  /\b(?:\w{1,20}\.){0,3}(?:debugger\b(?!\.)|(?:\w{0,8}[bB]reak(?:point)?|set_trace|Launch)\(|byebug|pry|irb|break\b)/;
/** A statement starts its line or follows another, with no comment or string opened before it. */
const STATEMENT_START = "^(?:[^\"'`#/*]*[;{):])?\\s*";
const SCRIPTS = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"];

/** The most telling first. */
const ERROR_LINES = [
  /\w(?:Error|Exception)\b.{0,20}: \S|\berror(?: TS\d+|\[\w+\])|\bE[A-Z]{4,}:/,
  /\b(?:error|fatal|panic)\b ?:|not found|no such|cannot|could not|unable to|refused|denied|invalid|错误|无法|找不到/i,
  /^\W{0,8}(?:FAIL(?:ED)?|not ok)\b.{6}|^[✗✖×●] .{6}|\bexpected\b|失败/i,
];
/** Every failure of any test says these. */
const COMMONPLACE =
  /^(?:npm (?:ERR!|error) (?:code|Test|Life|path|command)|make.{0,6}: \*\*\*|error: (?:command|test|script|could not compile)|\W{0,4}\d+ |.{0,60}Expected values to be|.{0,20}expect\(received\)|.{0,4}failing tests:)/i;

export function lintSign({ alert, culprit }: Incident): Sign | undefined {
  if (alert.kind !== "leftover-debugger" || !culprit) return undefined;
  const sample = alert.evidence[0]?.text.match(BREAKPOINT)?.[0];
  if (sample === undefined) return undefined;
  const end = sample === "debugger" ? "\\s*(?:[;}]|//|$)" : sample.endsWith("(") ? "" : "\\b";
  return { pattern: STATEMENT_START + escapeRegExp(sample) + end, sample: sample.replace(/\($/, "()") };
}

/** The extensions of the files that the incident changed, and of their language. */
export function extensionsOf({ calls }: Incident): string[] {
  const changed = calls.filter(({ action }) => action?.kind === "edit" || action?.kind === "write");
  const own = changed.flatMap(({ target }) => target.match(/\.[a-z\d]{1,12}$/i) ?? []);
  return [...new Set(own.flatMap((extension) => (SCRIPTS.includes(extension) ? SCRIPTS : extension)))];
}

/** A pattern for a line, with gaps for the words that would differ next time. */
function lineSign(line: string, isLasting: (word: string) => boolean): Sign | undefined {
  const words = line.trim().split(/\s+/, MAX_WORDS);
  const isFixed = (word: string): boolean =>
    word.length <= MAX_WORD_CHARS && !/\p{C}/u.test(word) && !word.includes(MASK) && isLasting(word);
  const stretches = words
    .map((word) => (isFixed(word) ? word : "\n"))
    .join(" ")
    .split("\n")
    .map((stretch) => stretch.trim())
    .filter(Boolean)
    .slice(0, MAX_GAPS + 1);
  if (stretches.length === 0) return undefined;
  const space = /\s\s|[^\S ]/.test(line.trim()) ? "\\s+" : " ";
  const spell = (stretch: string): string =>
    escapeRegExp(stretch)
      .replace(/(?<=[:(,])\d+/g, "\\d+")
      .replaceAll(" ", space);
  return { pattern: stretches.map(spell).join(".*"), sample: stretches.join(" … ") };
}

function outputSign({ calls, project }: Incident, culprit: Involved): Sign | undefined {
  const lines = linesToMatch(plainText(culprit.result ?? "")).filter((line) => !COMMONPLACE.test(line.trim()));
  const alike = calls.filter(({ tool, failed }) => tool === culprit.tool && failed === culprit.failed);
  const results = alike.map(({ result = "" }) => plainText(result).replace(/\d+/g, "0"));
  const isUsual = (word: string): boolean =>
    results.filter((result) => result.includes(word.replace(/\d+/g, "0"))).length * 2 > results.length;
  const signs = ERROR_LINES.flatMap((wording) => lines.filter((line) => wording.test(line)).slice(0, 5)).map((line) => {
    const steady = new Set(steadyText(line).split(/\s+/));
    return lineSign(line, (word) => steady.has(word) && !word.includes(project) && isUsual(word));
  });
  return signs.find((sign) => sign && sign.sample.length >= MIN_FIXED_CHARS);
}

function commandSign({ action }: Involved): Sign | undefined {
  if (action?.kind !== "shell") return undefined;
  const commands = action.command.split(/&&|[;\n]/).filter((command) => !/^\s*(cd|echo)\b/.test(command));
  const sign = lineSign(maxBy(commands, (command) => command.length) ?? "", () => true);
  return sign && { ...sign, pattern: `(?<![\\w-])${sign.pattern}(?![\\w/.-])` };
}

function pathSign(incident: Incident, { action }: Involved): Sign | undefined {
  const path = action?.kind === "edit" || action?.kind === "write" ? lessonPath(incident, action.path) : undefined;
  if (path === undefined || /\p{C}/u.test(path) || path.includes(MASK)) return undefined;
  return { pattern: `/${path.replace(/[\\*?[\]{}()!+@|"]/g, "\\$&")}`, sample: path };
}

/** There is none where the calls are ordinary ones: a trigger on those would fire all day. */
export function triggerSign(incident: Incident): TriggerSign | undefined {
  const { alert, culprit, calls } = incident;
  if (!culprit || alert.known) return undefined;
  // What is left beside a gap may look like a secret, and a trigger that was masked would never fire.
  const as = (on: TriggerKind, sign: Sign | undefined): TriggerSign | undefined =>
    sign && maskText(sign.pattern) === sign.pattern ? { ...sign, on } : undefined;
  if (culprit.outcome === "denied") {
    const first = calls.find(({ outcome }) => outcome === "denied") ?? culprit;
    return isOrdinaryCall(first)
      ? undefined
      : (as("command", commandSign(first)) ?? as("path", pathSign(incident, first)));
  }
  const canFail = culprit.outcome === "ran" && (culprit.failed || culprit.action?.kind === "shell");
  return alert.family === "loop" && canFail ? as("output", outputSign(incident, culprit)) : undefined;
}
