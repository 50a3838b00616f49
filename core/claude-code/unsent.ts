// Why text that stands in a harness file did not reach the model.

import type { HarnessFile } from "../evidence";
import { relativeTo } from "../format";
import type { Setting, Unsent } from "../harness";
import { blankComments, bodyStart, lineAt } from "../markdown-file";
import { folderOf, isWithin } from "../recorded-paths";
import { baseName } from "../text";
import { hookDefinitions } from "./hook-definitions";
import { globsOf, namesOf } from "./instruction-files";

const MEMORY_INDEX_LINES = 200;

function ofInstructions({ path }: HarnessFile, { project, files }: Setting): string | undefined {
  const folder = folderOf(path);
  const isClaudeMd = (other: HarnessFile): boolean =>
    baseName(other.path) === "CLAUDE.md" && [folder, `${folder}/.claude`].includes(folderOf(other.path));
  if (baseName(path) === "AGENTS.md" && files.some(isClaudeMd)) {
    return "AGENTS.md is not loaded when there is a CLAUDE.md beside it. Import it there with @AGENTS.md.";
  }
  const isNested =
    project !== null &&
    isWithin(project, folder) &&
    baseName(folder) !== ".claude" &&
    /^(CLAUDE|AGENTS)\./.test(baseName(path));
  return isNested ? `It loads only when a file in ${relativeTo(project, folder)} is read, and none was.` : undefined;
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

function ofFile(file: HarnessFile, offset: number, setting: Setting): string | undefined {
  const { role, path, text } = file;
  const [name] = namesOf(file);
  if (offset < bodyStart(text))
    return "It is in the front matter, of which at most the name and description are listed.";
  switch (role) {
    case "rule":
      return globsOf(text).length > 0
        ? `The rule's paths glob (${globsOf(text).join(", ")}) never matched a file that was read or written.`
        : undefined;
    case "skill":
      return `The skill ${name} was never invoked. Until it is, only its description is sent.`;
    case "command":
      return `The command /${name} was never invoked.`;
    case "agent":
      return `The subagent ${name} was never started. Others get only its description.`;
    case "output_style":
      return `The output style ${name} was not the active one.`;
    case "memory":
      return baseName(path) === "MEMORY.md"
        ? undefined
        : "Only MEMORY.md is sent. A memory topic file must be read by the model, and this one never was.";
    default:
      return ofInstructions(file, setting);
  }
}

export function explainUnsent(file: HarnessFile, offset: number, setting: Setting): Unsent | undefined {
  if (file.role === "settings")
    return { reason: "It is in a settings file, which the client obeys but does not show to the model." };
  if (file.role !== "hook_script") {
    const ofLine = ofPlace(file, offset);
    const reason = ofLine ?? ofFile(file, offset, setting);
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
