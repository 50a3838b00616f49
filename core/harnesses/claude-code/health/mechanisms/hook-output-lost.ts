import type { Check, Detection } from "../../../../model/interfaces/check";
import { baseName } from "../../../../util/text";
import { type Code, exitAfter, type Print } from "./code";
import { BLOCKING_EVENTS } from "./events";
import { placeIn } from "./findings";
import { codeInUse, type Hook } from "./hooks";

type Loss = Pick<Detection, "severity" | "about" | "message" | "fix" | "snippet"> & { offset: number };

const DROPS_PLAIN_OUTPUT = /^(PreToolUse|PostToolUse|PostToolUseFailure|SubagentStart)$/;
/** Words of advice, as against a note of progress. */
const ADVISES =
  /remind|remember|warn|consider|should|\bmust\b|please|don't|do not|make sure|ensure|suggest|recommend|\b(tip|hint|note|avoid|prefer|missing)\b|\bbefore\b|\binstead\b|(^\W*|[:.] )(run|fix|use) (?!\w+ed\b|complete)|violat|⚠|💡|请|记得|必须|务必|建议|注意|提醒|警告|ください|하세요/i;
const NAMED_FOR_ADVICE = /remind|inject|suggest|advis|nudge/i;
const SPEAKS_JSON = /hookSpecificOutput|additionalContext|systemMessage|permissionDecision|["']decision\\?["']/;
const WRITES_JSON = /json\.dump|JSON\.stringify|ConvertTo-Json/;
const USES_LIBRARY = /^[ \t]*(source|\.) |(from |require\()["']\.|sys\.path|^from \./m;
const NEST = "Put it within hookSpecificOutput, beside hookEventName.";

/** `unless` shows that the right shape may be printed after all. */
const SHAPES: { written: RegExp; unless: RegExp; about: string; message: string; fix: string }[] = [
  ...["additionalContext", "permissionDecision"].map((key) => ({
    written: new RegExp(`(?<![\\w.])${key}\\\\?["']?\\]?\\s*[:=]`),
    unless: /hookSpecificOutput/,
    about: key,
    message: `Claude Code ignores ${key} at the top of a hook's JSON.`,
    fix: NEST,
  })),
  {
    written: /(?<![\w.])hookSpecificOutput\\?["']?\]?\s*[:=]\s*\{/,
    unless: /hookEventName/,
    about: "hookEventName",
    message: "Claude Code rejects this hook's JSON, as its hookSpecificOutput has no hookEventName.",
    fix: "Add hookEventName, with the name of the event.",
  },
  {
    written: /permissionDecision\\?["']?\s*:\s*\\?["']block/,
    unless: /exit[ (]2/,
    about: "permissionDecision",
    message: 'Claude Code rejects "block" as a permissionDecision, so the call goes ahead.',
    fix: 'Write "deny".',
  },
  {
    written: /\bdecision\\?["']?\s*:\s*\\?["']deny/,
    unless: /hookSpecificOutput|exit[ (]2/,
    about: "decision",
    message: 'Claude Code rejects "deny" as a decision, so nothing is blocked.',
    fix: 'Write "block".',
  },
];

function wrongShape(code: Code, hooks: Hook[]): Loss | undefined {
  if (USES_LIBRARY.test(code.bare) || (code.language !== "shell" && !WRITES_JSON.test(code.bare))) return undefined;
  const all = hooks.flatMap((hook) => hook.code.map(({ bare }) => bare)).join("\n");
  for (const { written, unless, ...loss } of SHAPES) {
    const found = written.exec(code.bare);
    if (found && !unless.test(all)) return { severity: "error", offset: found.index, ...loss };
  }
  const named = [...code.bare.matchAll(/hookEventName\\?["']?\s*:\s*(?:\\?["']([A-Z][a-z]\w+))?/g)];
  const [first] = named;
  if (!first || named.some(([, name]) => !name || hooks.some(({ event }) => event === name))) return undefined;
  return {
    severity: "error",
    offset: first.index,
    about: "hookEventName",
    message: `Claude Code rejects this hook's JSON, as it names ${first[1]} but runs at ${hooks[0]?.event}.`,
    fix: `Write ${hooks[0]?.event}, or move the hook.`,
  };
}

function isPlain({ text }: Print): boolean {
  return /\p{L}/u.test(text) && !/^(f?["'`])?(\{\s*\\?["'}]|\{\{)/.test(text.trim()) && !WRITES_JSON.test(text);
}

function lostText(code: Code, hooks: Hook[]): Loss | undefined {
  const event = hooks[0]?.event;
  const plain = code.prints.filter(isPlain);
  const reason = plain.find((print) => exitAfter(code, print)?.status === 2);
  if (
    reason &&
    !/stderr|>&2|console\.(error|warn)/.test(code.bare) &&
    hooks.every((one) => BLOCKING_EVENTS.has(one.event))
  )
    return {
      severity: "warning",
      offset: reason.offset,
      about: "reason",
      message: `This ${event} hook exits with 2 but prints its reason to standard output, so the model is not told why.`,
      fix: "Write the reason to the error stream.",
    };
  if (!hooks.every((one) => DROPS_PLAIN_OUTPUT.test(one.event))) return undefined;
  const isAdvisor = !code.isInline && NAMED_FOR_ADVICE.test(baseName(code.file.path));
  const advice = plain.filter((print) => (isAdvisor || ADVISES.test(print.text)) && !exitAfter(code, print)?.status);
  const alwaysPasses = code.exits.every(({ status }) => status === 0 || status === undefined);
  const print =
    advice.find(({ stream }) => stream === "stdout") ?? advice.find((one) => alwaysPasses || exitAfter(code, one));
  if (!print) return undefined;
  const isOutput = print.stream === "stdout";
  return {
    // The error stream is also where a hook keeps notes for whoever debugs it.
    severity: isOutput ? "warning" : "info",
    offset: print.offset,
    about: "plain output",
    message: `The model never gets this text: ${isOutput ? `plain output of a ${event} hook` : "the error stream of a hook that passes"} is dropped.`,
    fix: "Print it as JSON, in hookSpecificOutput.additionalContext.",
    snippet: JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: "…" } }),
  };
}

/** Whether what the code prints is what the hook prints. */
function speaksFor(code: Code, hook: Hook): boolean {
  const isSnippet = code.isInline && code !== hook.code[0];
  if (isSnippet) return !/>|\$\(/.test(hook.command.replace(code.source, "").replace(/2>\S+/g, ""));
  return !hook.scripts.some(({ path, isRedirected }) => path === code.file.path && isRedirected);
}

export const hookOutputLost: Check = {
  name: "hook-output-lost",
  title: "Hook output that is lost",
  description:
    "A hook prints advice as plain text at an event that drops it, such as `PostToolUse`; blocks with its reason on standard output; or prints JSON of a shape that Claude Code ignores, such as a top-level `additionalContext`. It is silent on notes of progress, and on output that goes to a file or another program.",
  reads: "files",
  run: (subject) =>
    codeInUse(subject).flatMap(([code, users]) => {
      const hooks = users.filter((hook) => speaksFor(code, hook));
      if (hooks.length === 0) return [];
      const speaksJson = hooks.some((hook) => hook.code.some(({ bare }) => SPEAKS_JSON.test(bare)));
      const loss = wrongShape(code, hooks) ?? (speaksJson ? undefined : lostText(code, hooks));
      if (!loss) return [];
      const { offset, ...rest } = loss;
      return { ...placeIn(code.file, code.lineAt(offset)), ...rest };
    }),
};
