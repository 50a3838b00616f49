import type { Check, Detection } from "../../../../model/interfaces/check";
import { type Code, type Exit, exitAfter, indentAt } from "./code";
import { BLOCKING_EVENTS } from "./events";
import { merged, placeIn, replacing } from "./findings";
import { codeInUse, type Hook } from "./hooks";

const SAYS_BLOCKED = /\bblock(ed|ing|s)?\b|\bden(y|ied)\b|🚫|⛔|🛑|阻止|拦截|禁止|ブロック|차단|bloque/i;
const OBJECTS =
  /forbid|prohibit|refus|reject|violat|dangerous|protected|not (allowed|permitted)|(never|cannot|can't|must not|do not|don't) (edit|modify|commit|push|write|run|use|delete)|before (you |\w+ing\b)|(tests?|lint\w*|checks?|validation|build) failed|不允许|不得|拒绝|危险/i;
/** Before a call, to fail on finding some text in it is to object. */
const SEARCHES = /\bgrep +-\w*q|=~|== *\*|\bre\.(search|match)\(|\.(includes|test)\(|\bif ["'].*["'] in \w/;
const MEANS_NO_BLOCK = /(non-?|n't |not |never |without |no )block|warn(ing)?[ -]only|advisory only|usage:|不阻/i;
const OWN_FAILURE = /^[ \t]*(\}\s*)?(except\b|catch\b)|\.catch\(|command -v|not (found|installed)|permission denied/im;
const DECIDES_BY_JSON = /permissionDecision|\bdecision\\?["']?\s*:|["']continue\\?["']/;
const MAX_BRANCH_LINES = 14;

/** The lines that lead to an exit: its branch, the line that opens it, and the comment above that. */
function branchOf({ source, exits, isInline }: Code, { offset }: Exit): string {
  const previous = exits.findLast((other) => other.offset < offset)?.offset;
  const end = source.indexOf("\n", offset);
  const lines = source.slice(previous ?? 0, end < 0 ? undefined : end).split("\n");
  if (previous !== undefined && lines.length > 1) lines.shift();
  const near = lines.slice(-MAX_BRANCH_LINES);
  const depth = indentAt(source, offset);
  const isOneLine = /&&|\|\||\bthen\b|\bif\b/.test(near.at(-1) ?? "");
  let start = isOneLine ? near.length - 1 : near.findLastIndex((line) => /\S/.test(line) && line.search(/\S/) < depth);
  if (start < 0) start = isInline ? 0 : near.findLastIndex((line) => line.trim() === "") + 1;
  while (/^\s*(#(?!!)|\/\/)/.test(near[start - 1] ?? "")) start--;
  return near.slice(start).join("\n");
}

function meansToBlock(code: Code, exit: Exit, event: string): boolean {
  const branch = branchOf(code, exit);
  if (MEANS_NO_BLOCK.test(branch) || OWN_FAILURE.test(branch) || DECIDES_BY_JSON.test(branch)) return false;
  // One who also exits with 2 knows the difference.
  const isAware = code.exits.some(({ status }) => status === 2);
  if (isAware) return /\bBLOCK(ED)?\b/.test(branch);
  return SAYS_BLOCKED.test(branch) || OBJECTS.test(branch) || (event === "PreToolUse" && SEARCHES.test(branch));
}

/** Something else may turn this code's failure into a block. */
function isPassedOn(code: Code, hook: Hook): boolean {
  const converts = (other: Code): boolean => other.exits.some(({ status }) => status === 2);
  return hook.fields.onFailure === "block" || hook.code.slice(0, hook.code.indexOf(code)).some(converts);
}

function wrongExits(code: Code, hooks: Hook[]): Detection[] {
  const hook = hooks.find((one) => BLOCKING_EVENTS.has(one.event) && !one.fields.async && !isPassedOn(code, one));
  if (!hook) return [];
  const { event } = hook;
  const effect = event.startsWith("PostTool") ? "the model is never told" : "nothing is blocked";
  return code.exits
    .filter((exit) => exit.status === 1 && meansToBlock(code, exit, event))
    .map((exit) => {
      const line = code.lineAt(exit.offset);
      const isSilent = !code.prints.some((print) => print.stream === "stderr" && exitAfter(code, print) === exit);
      const mayLoop = event.endsWith("Stop") && !code.bare.includes("stop_hook_active");
      const isMechanical = /\b1\)?$/.test(exit.text) && !mayLoop;
      return {
        severity: SAYS_BLOCKED.test(branchOf(code, exit)) || event === "PreToolUse" ? "error" : "warning",
        ...placeIn(code.file, line),
        about: exit.text,
        message: `This ${event} hook exits with 1 to object, so ${effect}. That takes exit code 2.`,
        fix: `Exit with 2${isSilent ? ", and write the reason to the error stream" : ""}.${mayLoop ? " Exit with 0 when the input has stop_hook_active, or it may never stop." : ""}`,
        repair: isMechanical ? replacing(code.file, line, exit.text, exit.text.replace(/1(?=\)?$)/, "2")) : undefined,
      };
    });
}

function inBackground(code: Code, { event, fields, file, lineOf, command }: Hook): Detection[] {
  if (event !== "PreToolUse" || fields.async !== true || !code.exits.some(({ status }) => status === 2)) return [];
  const message = "This PreToolUse hook exits with 2 to block, but it runs in the background, so the call goes ahead.";
  return [{ severity: "error", ...placeIn(file, lineOf("async")), about: command, message, fix: "Remove async." }];
}

export const hookCannotBlock: Check = {
  name: "hook-cannot-block",
  title: "Hook that cannot block",
  description:
    'A hook in shell, Python or JavaScript exits with 1 where its message, comment or condition shows that it means to block, or it would block but is `async`. Only exit code 2 blocks. It is silent where the hook reports a failure of its own, prints a JSON decision, or has `"onFailure": "block"`.',
  reads: "files",
  run: (subject) => {
    const used = codeInUse(subject);
    return [
      ...used.flatMap(([code, hooks]) => wrongExits(code, hooks)),
      ...merged(used.flatMap(([code, hooks]) => hooks.flatMap((hook) => inBackground(code, hook)))),
    ];
  },
};
