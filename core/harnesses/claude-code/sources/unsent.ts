// Why text that stands in a harness file did not reach the model.

import type { HarnessFile } from "../../../model/evidence";
import { hookDefinitions } from "../../../model/hook-definitions";
import type { Unsent } from "../../../model/interfaces/harness";
import type { Setting } from "../../../model/snapshots";
import type { Session } from "../../../model/vocabulary";
import { relativeTo } from "../../../util/format";
import { blankComments, bodyStart, lineAt } from "../../../util/markdown-file";
import { baseName } from "../../../util/text";
import { clientFrontMatter } from "../common/front-matter";
import { namesOf } from "../common/instruction-files";
import { MEMORY_INDEX_LINES } from "../lessons/places";
import { filesNamed } from "./trace-named";
import { whyNotLoaded } from "./unsent-instructions";

function ofInvocable(
  file: HarnessFile,
  { project, files }: Setting,
  { rounds, turns, threads }: Session,
): string | undefined {
  const { role, text } = file;
  const [name = ""] = namesOf(file);
  const [preferred = file] = filesNamed(files, [role], name);
  if (preferred.path !== file.path)
    return `${relativeTo(project, preferred.path)} has the same name, and takes its place.`;
  if (role === "agent")
    return threads.some(({ agent }) => agent === name)
      ? undefined
      : `The subagent ${name} was never started. Others get only its description.`;
  const isThisOne = (given: string): boolean => given.split(/\s/, 1).join().split(/[/:]/).at(-1) === name;
  const wasInvoked =
    turns.some(({ origin, prompt }) => origin === "command" && isThisOne(prompt)) ||
    rounds.some(({ toolCalls }) =>
      toolCalls.some(({ tool, target, outcome }) => tool === "Skill" && outcome === "ran" && isThisOne(target)),
    );
  if (wasInvoked) return undefined;
  if (role === "command") return `The command /${name} was never invoked.`;
  return clientFrontMatter(text).fields["disable-model-invocation"] === true
    ? `The skill ${name} was never invoked. It has disable-model-invocation, so not even its description is sent.`
    : `The skill ${name} was never invoked. Until it is, only its description is sent.`;
}

/** What keeps one place in a file from being sent with the rest. */
function ofPlace({ role, path, text }: HarnessFile, offset: number): string | undefined {
  const isLoadedAsIs = role === "instructions" || role === "rule" || role === "memory";
  if (isLoadedAsIs && blankComments(text)[offset] === "\0")
    return "It is in an HTML comment, and comments are removed before the file is sent.";
  if (offset < bodyStart(text) && (isLoadedAsIs || role === "output_style"))
    return "It is in the front matter, which is not sent.";
  const isTooFar = baseName(path) === "MEMORY.md" && lineAt(text, offset) > MEMORY_INDEX_LINES;
  return isTooFar ? `Only the first ${MEMORY_INDEX_LINES} lines of MEMORY.md are sent.` : undefined;
}

function ofFile(file: HarnessFile, offset: number, setting: Setting, session: Session): string | undefined {
  const { role, path, text } = file;
  const [name] = namesOf(file);
  if (offset < bodyStart(text))
    return "It is in the front matter, of which at most the name and description are listed.";
  switch (role) {
    case "skill":
    case "command":
    case "agent":
      return ofInvocable(file, setting, session);
    case "output_style":
      return `The output style ${name} was not the active one.`;
    case "lint_rules":
      return "It is in the project's lint rules, which the client does not load. The model gets a rule's words only if it reads the file, or if a hook runs the linter and reports a violation.";
    case "pitfalls":
      return `The client does not load this file by itself, and the model never read this part. To have it sent, import it in CLAUDE.md with @${relativeTo(setting.project, path)}.`;
    case "memory":
      return baseName(path) === "MEMORY.md"
        ? undefined
        : "Only MEMORY.md is sent. A memory topic file must be read by the model, and this one never was.";
    default:
      return whyNotLoaded(file, setting, session);
  }
}

export function explainUnsent(
  file: HarnessFile,
  offset: number,
  setting: Setting,
  session: Session,
): Unsent | undefined {
  if (file.role === "settings")
    return { reason: "It is in a settings file, which the client obeys but does not show to the model." };
  if (file.role !== "hook_script") {
    const ofLine = ofPlace(file, offset);
    const reason = ofLine ?? ofFile(file, offset, setting, session);
    return reason === undefined ? undefined : { reason, isOfLine: ofLine !== undefined };
  }
  const hook = hookDefinitions(setting.files).find(({ scripts }) =>
    scripts.some((script) => script.path === file.path),
  );
  if (!hook) return { reason: "It is in a hook script that no setting runs." };
  return {
    reason: `It is in the script of a ${hook.event} hook, but no such output was delivered to the model.`,
    hook: hook.command,
  };
}
