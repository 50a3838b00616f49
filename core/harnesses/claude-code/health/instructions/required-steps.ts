// What the instructions say must be run before a commit or a push, which only a hook can enforce.

import type { HarnessFile } from "../../../../model/evidence";
import type { Detection, Subject } from "../../../../model/interfaces/check";
import { cut, wholeText } from "../../../../rules/cut";
import { stepsOf } from "../../../../rules/derive/steps";
import { groupBy, uniqueBy } from "../../../../util/collections";
import { preview } from "../../../../util/text";
import { holdsEverywhere } from "../files/areas";
import { hooksOf } from "../mechanisms/hooks";
import { hookedChecks, isRuleHook } from "./hooked-checks";

const BEFORE = " before ";
const GIT_HOOK =
  /^\.?(?:husky|githooks|hooks|scripts)\/(?:.*\/)?pre-(?:commit|push)|^\.?(?:lefthook|pre-commit-config)\./;

/** A hook may reach the command by another name, so one that has its last word is taken to. */
function isEnforced(command: string, subject: Subject): boolean {
  const { tree, project } = subject;
  const word = command.match(/(?<![\w-])[a-z]\w{2,}/g)?.at(-1) ?? command;
  const gates = [
    ...hooksOf(subject)
      .filter((hook) => (hook.event === "PreToolUse" || hook.event === "Stop") && !isRuleHook(hook))
      .flatMap(({ code }) => code.map(({ bare }) => bare)),
    ...[...tree.files.filter((path) => GIT_HOOK.test(path)), ".git/hooks/pre-commit", ".git/hooks/pre-push"].map(
      (path) => tree.read(`${project}/${path}`) ?? "",
    ),
  ];
  const isHooked = hookedChecks(subject).some((check) => "run" in check && check.run.includes(command));
  return isHooked || gates.some((source) => source.includes(word));
}

/** A derived command has nothing for the shell in it, so it can go into a hook as it is. */
function stepsIn(file: HarnessFile, subject: Subject): { line: number; text: string; command: string; call: string }[] {
  return cut(file.text).passages.flatMap((passage) =>
    stepsOf(passage).flatMap((check) => {
      if (check.kind !== "run-before" || (check.before !== "commit" && check.before !== "push")) return [];
      if (!holdsEverywhere(check, passage, file, subject)) return [];
      const where = { line: passage.line, text: wholeText(passage), call: `git ${check.before}` };
      return check.run.map((command) => ({ ...where, command }));
    }),
  );
}

export function enforcedSteps(files: HarnessFile[], subject: Subject): string[] {
  const steps = files.flatMap((file) => stepsIn(file, subject)).filter(({ command }) => isEnforced(command, subject));
  return steps.map(({ command, call }) => `${command} before ${call}`);
}

export function unenforcedSteps(files: HarnessFile[], subject: Subject): Detection[] {
  const steps = files.flatMap((file) => stepsIn(file, subject).map((step) => ({ ...step, file })));
  const open = uniqueBy(steps, ({ command, call }) => `${command} ${call}`).filter(
    ({ command }) => !isEnforced(command, subject),
  );
  // One hook runs all that a file asks for at one moment.
  return [...groupBy(open, ({ file, call }) => `${call} ${file.path}`)].flatMap(([fault, own]) => {
    const places = own.map(
      ({ file: { path, scope }, line, text, command, call }): Detection => ({
        severity: "info",
        path,
        line,
        fault,
        about: command + BEFORE + call,
        message: `Only text asks for this: no hook runs ${command} before ${call}.`,
        evidence: preview(text),
        fix: `Add a hook to ${scope === "user" ? "~/" : ""}.claude/settings.json.`,
      }),
    );
    return places.map((place) => ({ ...place, snippet: hookSnippet(places) }));
  });
}

/** The settings of a hook that runs the steps of these findings, which are all due at one call. */
export function hookSnippet(places: Detection[]): string {
  const commands = places.map(({ about }) => about.slice(0, about.lastIndexOf(BEFORE))).join(" && ");
  const hook = {
    type: "command",
    if: `Bash(${places[0]?.about.split(BEFORE).at(-1)} *)`,
    command: `(cd "$CLAUDE_PROJECT_DIR" && ${commands}) >&2 || exit 2`,
  };
  return JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] } }, null, 2);
}
