import type { Check, Detection } from "../../../../model/interfaces/check";
import { uniqueBy } from "../../../../util/collections";
import type { Code } from "./code";
import { fieldsOf, respelt } from "./events";
import { placeIn } from "./findings";
import { codeInUse, type Hook } from "./hooks";
import { inputReads, type Read } from "./input-reads";

/** What an event is about, and the names that people guess for it. */
const GUESSES: [field: string, guesses: RegExp][] = [
  ["tool_name", /^tool$/],
  ["tool_input", /^((tool_)?(input|args|arguments|params|parameters)|file_?path|command)$/i],
  ["tool_response", /^(tool_?)?(output|result|response)$/i],
  ["prompt", /^(user_?(prompt|message|input)|message)$/i],
  ["agent_type", /^((sub)?agent_name|subagent_type)$/],
  ["last_assistant_message", /^((assistant_|last_)?(response|message)|(tool_)?(output|result))$/],
];
/** A hook that reads one of these means to act on it. */
const SUBJECTS = /^(tool_(name|input|response|output|result)|prompt)$/;
const DISPATCHES = /hook_event_name|hookEventName\b(?!["']?\s*:)/;

function meantBy(field: string, known: Set<string>): string | undefined {
  return respelt(field, known) ?? GUESSES.find(([name, guesses]) => known.has(name) && guesses.test(field))?.[0];
}

function missingIn(code: Code, hooks: Hook[]): Detection[] {
  const events = [...new Set(hooks.map(({ event }) => event))];
  // In an agent's front matter, Stop stands for SubagentStop.
  const actual = hooks.map(({ event, file }) => (event === "Stop" && file.role === "agent" ? "SubagentStop" : event));
  if (!actual.every(fieldsOf)) return [];
  const known = new Set(actual.flatMap((event) => [...(fieldsOf(event) ?? [])]));
  const reads = inputReads(code);
  const isShared =
    DISPATCHES.test(code.bare) || (!code.isInline && hooks.some(({ scripts }) => scripts.at(-1)?.args.length));
  const hasFallback = ({ offset }: Read): boolean => {
    const line = code.lineAt(offset);
    const isChoice = /\/\/|\|\||\?\?|\bor\b|\.get\(.*,.*\.get\(/.test(
      code.bare.slice(Math.max(0, offset - 80), offset + 200),
    );
    return (
      isChoice && !code.isInline && reads.some((other) => known.has(other.field) && code.lineAt(other.offset) === line)
    );
  };
  const missing = reads.filter((read) => {
    if (known.has(read.field)) return false;
    const meant = meantBy(read.field, known);
    const isIdle = meant ? !new RegExp(`[."']${meant}\\b`).test(code.bare) : SUBJECTS.test(read.field) && !isShared;
    return isIdle && !hasFallback(read);
  });
  const [first] = missing.sort((one, other) => one.offset - other.offset);
  if (!first) return [];
  const fields = uniqueBy(missing, ({ field }) => field).map(({ field }) => field);
  const meant = meantBy(first.field, known);
  const within =
    meant === "tool_input" && /path|command/i.test(first.field) ? `.${first.field.replace("Path", "_path")}` : "";
  const instead = meant ?? (known.has("error") && /^tool_(response|output|result)$/.test(first.field) && "error");
  const event = first.field === "prompt" ? "UserPromptSubmit" : "PostToolUse";
  return [
    {
      severity: "warning",
      ...placeIn(code.file, code.lineAt(first.offset)),
      about: first.field,
      message: `This ${events.join(" and ")} hook reads ${fields.join(" and ")}, which its input never has, so what depends on that never happens.`,
      fix: instead
        ? `Read ${instead}${within} instead.`
        : `Run it at ${event}, or read the file at transcript_path instead.`,
    },
  ];
}

export const hookMissingField: Check = {
  name: "hook-missing-field",
  title: "Hook that reads a field its event lacks",
  description:
    "A hook in shell, Python or JavaScript reads a field that is never in its input: another event's, such as `tool_name` at Stop, or a guessed one, such as `tool_output` for `tool_response`. It is silent where the hook also reads the right field, and where its script serves several events.",
  reads: "files",
  run: (subject) => codeInUse(subject).flatMap(([code, hooks]) => missingIn(code, hooks)),
};
