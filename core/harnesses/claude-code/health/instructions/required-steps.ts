// What the instructions say must be run before a commit or a push, which only a hook can enforce.

import type { HarnessFile } from "../../../../model/evidence";
import type { Detection, Subject } from "../../../../model/interfaces/check";
import { preview } from "../../../../util/text";
import { proseLines, withoutBullet } from "../files/prose";
import { hooksOf } from "../mechanisms/hooks";

const MUST_RUN =
  /(?:\b(?:must|always) (?:run )?|(?:必须|务必|一定要)先?(?:运行|执行|跑|通过) ?)`([^`]+)`|`([^`]+)` must pass/i;
const BEFORE = /\bbefore (?:(?:you|each|every|any|a) )?(commit|push)|(提交|推送)(?:代码)?之?前/i;
const HEDGED = /\b(?:if|when|unless|not|never|after|for)\b|如果|除非/i;
/** It goes into a hook as it is, so it has no placeholder and nothing else for the shell. */
const COMMAND = /^(?:\.\/[\w./-]+|pytest|[a-z][\w-]*(?: [\w./:=@&-]+)+)$/;
const GIT_HOOK =
  /^\.?(?:husky|githooks|hooks|scripts)\/(?:.*\/)?pre-(?:commit|push)|^\.?(?:lefthook|pre-commit-config)\./;

/** A hook may reach the command by another name, so one that has its last word is taken to. */
function isEnforced(command: string, subject: Subject): boolean {
  const { tree, project } = subject;
  const word = command.match(/(?<![\w-])[a-z]\w{2,}/g)?.at(-1) ?? command;
  const gates = [
    ...hooksOf(subject)
      .filter(({ event }) => event === "PreToolUse" || event === "Stop")
      .flatMap(({ code }) => code.map(({ bare }) => bare)),
    ...[...tree.files.filter((path) => GIT_HOOK.test(path)), ".git/hooks/pre-commit", ".git/hooks/pre-push"].map(
      (path) => tree.read(`${project}/${path}`) ?? "",
    ),
  ];
  return gates.some((source) => source.includes(word));
}

export function unenforcedSteps(files: HarnessFile[], subject: Subject): Detection[] {
  const offered = new Set<string>();
  return files.flatMap(({ path, scope, text: source }) =>
    proseLines(source).flatMap(({ line, text }): Detection[] => {
      const sentences = BEFORE.test(text) ? text.replaceAll("**", "").split(/[.!] |。/) : [];
      const sentence = sentences.find((own) => BEFORE.test(own) && !HEDGED.test(own)) ?? "";
      const command = sentence.match(MUST_RUN)?.slice(1).join("") ?? "";
      const call = /push|推送/i.test(sentence.match(BEFORE)?.[0] ?? "") ? "git push" : "git commit";
      const about = `${command} before ${call}`;
      if (!COMMAND.test(command) || offered.has(about) || isEnforced(command, subject)) return [];
      offered.add(about);
      const hook = {
        type: "command",
        if: `Bash(${call} *)`,
        command: `(cd "$CLAUDE_PROJECT_DIR" && ${command}) >&2 || exit 2`,
      };
      return [
        {
          severity: "info",
          path,
          line,
          about,
          message: `Only text asks for this: no hook runs ${about}.`,
          evidence: preview(withoutBullet(text)),
          fix: `Add a hook to ${scope === "user" ? "~/" : ""}.claude/settings.json.`,
          snippet: JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] } }, null, 2),
        },
      ];
    }),
  );
}
