import type { Check, Detection } from "../../../../model/interfaces/check";
import type { Code } from "./code";
import { TOOL_EVENTS } from "./events";
import { merged, placeIn } from "./findings";
import { givenVariables, type Hook, hooksOf } from "./hooks";

/** Names for what comes only as JSON on the input. Other CLAUDE_ names may be the user's own. */
const EVENT_DATA =
  /^(?:(?:CLAUDE_(?:CODE_|HOOK_)?)?(?:TOOL_(?:INPUT|OUTPUT|NAME|RESULT|RESPONSE|ARGS?|PARAM|FILE|USE|CALL|COMMAND)\w*|USER_PROMPT)|CLAUDE_(?:(?:EDITED_|MODIFIED_|CHANGED_|CURRENT_|TARGET_)?FILE(?:S|_?PATHS?)?|(?:BASH_)?COMMAND|PROMPT|NOTIFICATION|TRANSCRIPT_PATH|HOOK_(?:EVENT|INPUT|DATA)\w*))$/;
/** A script may well get these from elsewhere, but a hook's command does not. */
const COMMAND_DATA = /^((EDITED_|MODIFIED_|CHANGED_)?FILE(S|_?PATHS?)?|file_path|PROMPT|COMMAND|ARGUMENTS|SESSION_ID)$/;
const SPELT_OTHERWISE = new Map([
  ["CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID"],
  ...["PROJECT_ROOT", "PROJECT_PATH", "WORKING_DIR", "CWD", "PLUGIN_ROOT", "SKILL_DIR"].map(
    (name): [string, string] => [`CLAUDE_${name}`, "CLAUDE_PROJECT_DIR"],
  ),
]);
const SHELL_READ = /(?<!\\)\$\{?([A-Z]\w*|file_path\b)/g;
const PROGRAM_READ = /(?:\benviron(?:\.get\(|\[)\s*["']|\bgetenv\(\s*["']|\benv(?:\.get\(["']|\[["']|[.:]))([A-Z]\w*)/g;
const PLACEHOLDER = /\$\{tool\w*\.[\w.]+\}|\{\{\s*(?:tool|file)[\w.]*\s*\}\}/;
const FIRST_ARGUMENT = /^\w*(?:file|path|command|cmd|input|tool)\w*="?(\$1|\$\{1(?::?-)?\})"?$/im;
const FROM_INPUT = "Read the JSON on the hook's input instead, such as with jq -r .tool_input.file_path.";

function isAssigned(name: string, { bare, language }: Code): boolean {
  const assignment =
    language === "shell"
      ? `(?<![\\w$\\{])${name}\\+?=(?!"?\\$\\{?${name}\\b)|\\b(read|for|mapfile)\\b[^\\n;$]* ${name}\\b`
      : `(environ\\[["']${name}["']\\]|env\\.${name}) *=[^=]`;
  return new RegExp(assignment).test(bare);
}

/** Whether it copes with the variable being empty. */
function hasDefault(name: string, { bare, language }: Code): boolean {
  return language !== "shell" || new RegExp(`\\$\\{${name}:?[-=+]|-[nz] +"?\\$\\{?${name}\\b`).test(bare);
}

function unsetIn(code: Code, hook: Hook, given: Set<string>): Detection[] {
  // Code within a command reads only what the command gives it.
  const readsInput = hook.code.some((one, index) => one.readsInput && (index === 0 || !one.isInline));
  const report = (offset: number, about: string, message: string, fix: string): Detection[] => [
    { severity: "error", ...placeIn(code.file, code.lineAt(offset)), about, message, fix },
  ];
  const placeholder = code.isInline && code.language === "shell" ? PLACEHOLDER.exec(code.bare) : null;
  if (placeholder)
    return report(0, placeholder[0], `Claude Code does not fill in ${placeholder[0]} in a command.`, FROM_INPUT);
  const takesOthers = /^[ \t]*(source|\.|eval) /m.test(code.bare);
  const assigned = new Set<string>();
  for (const { 1: name = "", index } of code.bare.matchAll(code.language === "shell" ? SHELL_READ : PROGRAM_READ)) {
    const isSkillRoot = hook.file.role === "skill" && /^CLAUDE_(PLUGIN_ROOT|SKILL_DIR)$/.test(name);
    const meant = isSkillRoot ? "CLAUDE_PLUGIN_ROOT" : SPELT_OTHERWISE.get(name);
    const isData = EVENT_DATA.test(name) || (code.isInline && COMMAND_DATA.test(name));
    if (isData ? readsInput : !meant || meant === name || hasDefault(name, code)) continue;
    if (given.has(name) || (takesOthers && !name.startsWith("CLAUDE_"))) continue;
    if (assigned.has(name) || hook.code.some((one) => isAssigned(name, one))) {
      assigned.add(name);
      continue;
    }
    const message = `This ${hook.event} hook relies on $${name}, which Claude Code does not set for it.`;
    return report(index, name, message, meant ? `Use $${meant}.` : FROM_INPUT);
  }
  const isBare = hook.scripts.length === 1 && hook.scripts[0]?.args.length === 0;
  const argument =
    isBare && !readsInput && !takesOthers && TOOL_EVENTS.has(hook.event) && FIRST_ARGUMENT.exec(code.bare);
  if (!argument) return [];
  return report(argument.index, "$1", `This ${hook.event} hook relies on $1, but is given no arguments.`, FROM_INPUT);
}

export const hookUnsetVariable: Check = {
  name: "hook-unset-variable",
  title: "Hook that relies on an unset variable",
  description:
    "A hook takes its data from a variable that Claude Code never sets, such as `$CLAUDE_FILE_PATHS` or `$TOOL_INPUT`, from a placeholder, or from an argument that it is not given. It is silent where the hook or the settings' `env` sets the variable, and where the hook also reads its input.",
  reads: "files",
  run: (subject) => {
    const given = new Set(Object.keys(givenVariables(subject)));
    return merged(
      hooksOf(subject).flatMap((hook) => hook.code.flatMap((code) => unsetIn(code, hook, given)).slice(0, 1)),
    );
  },
};
