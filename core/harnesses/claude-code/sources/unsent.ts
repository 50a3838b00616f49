// Why text that stands in a harness file did not reach the model.

import type { HarnessFile } from "../../../model/evidence";
import type { Unsent } from "../../../model/interfaces/harness";
import type { Mark } from "../../../model/rounds";
import type { Session } from "../../../model/session";
import type { Setting } from "../../../model/snapshots";
import { textsNamedBy } from "../../../protocols/wire/printed-lines";
import { relativeTo } from "../../../util/format";
import { object, parseJson } from "../../../util/json";
import { blankComments, bodyStart, lineAt } from "../../../util/markdown-file";
import { baseName } from "../../../util/text";
import { clientFrontMatter } from "../common/front-matter";
import { allHooks } from "../common/hooks";
import { filesNamed, namesOf } from "../common/instruction-files";
import { misplacement } from "../common/loading";
import { INSTRUCTIONS_REWRITTEN, isModule, modsIn, rewroteNotice } from "../common/mods";
import { MEMORY_INDEX_LINES } from "../lessons/places";
import { frontMatterFault, hookFault, told } from "./known-faults";
import { whyNotLoaded } from "./unsent-instructions";

function ofInvocable(file: HarnessFile, { files }: Setting, { rounds, turns, threads }: Session): string | undefined {
  const { role, text } = file;
  const [name = ""] = namesOf(file);
  if (role === "agent")
    return threads.some(({ agent }) => agent === name)
      ? undefined
      : `The subagent ${name} was never started. Others get only its description.`;
  const lastPart = (whole: string): string | undefined => whole.split(/[/:]/).at(-1);
  const isThisOne = (given: string): boolean => {
    const called = given.split(/\s/, 1).join().replace(/^\//, "");
    const named = filesNamed(files, [role], called);
    return named.length > 0 ? named.some(({ path }) => path === file.path) : lastPart(called) === lastPart(name);
  };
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

/** Why a part of the front matter is not in the file's entry in a list. */
function ofFrontMatter(file: HarnessFile, offset: number, { files }: Setting): string {
  const { fields } = clientFrontMatter(file.text);
  const key = [...file.text.slice(0, offset + 1).matchAll(/^([\w-]+):/gm)].at(-1)?.[1];
  if (key !== "description" && key !== "when_to_use")
    return "It is in the front matter, of which at most the name and description are listed.";
  if (fields["disable-model-invocation"] === true)
    return "It has disable-model-invocation, so not even its description is sent.";
  const overrides = files.map(({ role, text }) => (role === "settings" ? object(parseJson(text)).skillOverrides : {}));
  if (overrides.some((own) => namesOf(file).some((name) => (object(own)[name] ?? "on") !== "on")))
    return "The skillOverrides setting keeps its description out of the list.";
  if (fields.paths) return "It has paths, so it is listed only once a file that matches them is opened.";
  return "It is in a description, but not in the list that was sent. The client cuts long descriptions short, and all of them where the list is long.";
}

function ofListed(file: HarnessFile, offset: number, setting: Setting, session: Session): Unsent | undefined {
  if (!file.path.endsWith(".md")) return { reason: `Only .md files are loaded as ${file.role}s.`, isOfFile: true };
  const isInHead = offset < bodyStart(file.text);
  const fault = isInHead || file.role === "agent" ? frontMatterFault(file) : undefined;
  if (fault) return { reason: fault, isOfFile: true };
  const [preferred = file] = filesNamed(setting.files, [file.role], namesOf(file)[0]);
  if (preferred.path !== file.path)
    return { reason: `${relativeTo(setting.project, preferred.path)} has the same name, and takes its place.` };
  if (isInHead) return { reason: ofFrontMatter(file, offset, setting) };
  const reason = ofInvocable(file, setting, session);
  return reason ? { reason } : undefined;
}

/** `file` is a hook's script, or a text that one names. */
function ofHook(file: HarnessFile, setting: Setting): Unsent | undefined {
  const isScript = file.role === "hook_script";
  if (isScript && isModule(file) && modsIn(setting.files).some(({ name }) => name === file.plugin))
    return { reason: `It is in the code of the ${file.plugin} mod, which did not send it.` };
  const hook = allHooks(setting.files).find((own) =>
    (isScript ? own.scripts : textsNamedBy(own, [file])).some(({ path }) => path === file.path),
  );
  const fault = hookFault(isScript ? file : (hook?.scripts[0] ?? file), hook, setting);
  if (!hook) return isScript ? { reason: fault ?? "It is in a hook script that no setting runs." } : undefined;
  const place = isScript ? `the script of a ${hook.event} hook` : `a file that a ${hook.event} hook names`;
  const reason = `It is in ${place}, but no such output was delivered to the model.`;
  return { reason: fault ? `${reason} ${fault}` : reason, hook: hook.command };
}

function droppedByMod({ path, isLater }: HarnessFile, { turns, rounds, project }: Session): Unsent | undefined {
  const isRewrite = ({ text }: Mark): boolean =>
    text === INSTRUCTIONS_REWRITTEN || text.endsWith(rewroteNotice(relativeTo(project, path)));
  const wasRewritten = [...turns, ...rounds].some(({ marks }) => marks.some(isRewrite));
  return wasRewritten
    ? {
        reason: `A mod rewrote the file's text on its way, and left this out${isLater ? ", unless it was added later" : ""}.`,
        isOfLine: true,
      }
    : undefined;
}

export function explainUnsent(
  file: HarnessFile,
  offset: number,
  setting: Setting,
  session: Session,
): Unsent | undefined {
  const { role, path } = file;
  const ofLine = ofPlace(file, offset);
  if (ofLine) return { reason: ofLine, isOfLine: true };
  switch (role) {
    case "settings":
    case "plugin":
    case "servers":
      return { reason: "It is in a settings file, which the client obeys but does not show to the model." };
    case "hook_script":
      return ofHook(file, setting);
    case "unloaded":
      return whyNotLoaded(file, setting, session) ?? ofHook(file, setting);
    case "misplaced_skill":
      return { reason: told(misplacement(path)), isOfFile: true };
    case "skill":
    case "command":
    case "agent":
      return ofListed(file, offset, setting, session);
    case "output_style":
      return { reason: `The output style ${namesOf(file)[0]} was not the active one.` };
    case "workflow":
      return { reason: "It is in a workflow's script. Only the tasks that a run of it hands out are sent." };
    case "lint_rules":
      return {
        reason:
          "It is in the project's lint rules, which the client does not load. The model gets a rule's words only if it reads the file, or if a hook runs the linter and reports a violation.",
      };
    case "pitfalls":
      return {
        reason: `The client does not load this file by itself, and the model never read this part. To have it sent, import it in CLAUDE.md with @${relativeTo(setting.project, path)}.`,
      };
    case "memory":
      return baseName(path) === "MEMORY.md"
        ? undefined
        : { reason: "Only MEMORY.md is sent. A memory topic file must be read by the model, and this one never was." };
    default:
      return whyNotLoaded(file, setting, session) ?? droppedByMod(file, session);
  }
}
