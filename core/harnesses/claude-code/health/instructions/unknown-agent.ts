import type { HarnessFile } from "../../../../model/evidence";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { once, uniqueBy } from "../../../../util/collections";
import { object, parseJson } from "../../../../util/json";
import { baseName } from "../../../../util/text";
import { filesNamed, namesOf } from "../../common/instruction-files";
import { placeIn } from "../mechanisms/findings";
import { agentMentions, type Mention } from "./agent-mentions";
import { isPlaceholder } from "./references/wording";

const BUILT_IN = ["general-purpose", "Explore", "Plan", "claude", "claude-code-guide", "statusline-setup", "fork"];
const SPEAKING: HarnessFile["role"][] = ["instructions", "rule", "skill", "command", "agent"];

/** The client takes a name in any case and with any separators. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** An agent whose front matter is broken has a finding of its own. */
function declaredName(file: HarnessFile): string {
  return file.text.match(/^name: *["']?([^"'#\r\n]+)/m)?.[1]?.trim() ?? namesOf(file)[0] ?? "";
}

function lacksPlugins({ files }: Subject): boolean {
  const loaded = new Set(files.map(({ plugin }) => plugin));
  return files
    .filter(({ role }) => role === "settings")
    .flatMap(({ text }) => Object.entries(object(object(parseJson(text)).enabledPlugins)))
    .some(([id, isOn]) => isOn && !loaded.has(id.split("@", 1)[0]));
}

function stemOf(path: string): string {
  return keyOf(baseName(path).replace(/\..*/, "")).replace(/agent$/, "");
}

function fixFor(name: string, namesake: HarnessFile | undefined, { files, tree }: Subject): string {
  if (namesake) return `Write ${declaredName(namesake)}, which is the name in ${baseName(namesake.path)}.`;
  if (filesNamed(files, ["skill", "command"], name).length > 0)
    return `${name} is a skill. Invoke it as one, or define an agent that uses it.`;
  const stray = tree.files.find((path) => baseName(path) === `${name}.md`);
  return stray
    ? `If ${stray} is meant, move it to .claude/agents.`
    : `Define it in .claude/agents/${name}.md, or name an agent that exists.`;
}

function run(subject: Subject): Detection[] {
  const { files, tree } = subject;
  const agents = files.filter(({ role }) => role === "agent");
  const defined = new Set([...BUILT_IN, ...agents.map(declaredName)].map(keyOf));
  const isDefined = (name: string): boolean => defined.has(keyOf(name));
  const things = once(() => new Set([...tree.files, ...tree.folders, ...files.flatMap(namesOf)].map(stemOf)));
  const mayBeInPlugin = lacksPlugins(subject);
  const isUnknown = ({ name, form }: Mention): boolean =>
    !isDefined(name) &&
    !name.includes(":") &&
    !isPlaceholder(name) &&
    !/^(string|str|(sub)?agent([-_]?type)?|type|task|[A-Z_]+)$/.test(name) &&
    // In prose, a skill, a prompt file or a part of the product may be called an agent too.
    (form !== "prose" || (agents.length > 0 && !things().has(stemOf(name)) && !isDefined(`${name}-agent`)));
  return files
    .filter(({ role, plugin, text }) => SPEAKING.includes(role) && !plugin && /agent/i.test(text))
    .flatMap((file) =>
      uniqueBy(agentMentions(file, isDefined).filter(isUnknown), ({ name }) => keyOf(name)).map(
        ({ name, line, form }): Detection => {
          const namesake = agents.find(({ path }) => stemOf(path) === stemOf(name));
          const effect = form === "field" ? "general-purpose runs in its place" : "a call to it fails";
          return {
            severity: mayBeInPlugin && !namesake ? "info" : "warning",
            ...placeIn(file, line),
            about: name,
            fault: keyOf(name),
            message: `No file defines an agent named ${name}, so ${effect}.`,
            fix: fixFor(name, namesake, subject),
          };
        },
      ),
    );
}

export const unknownAgent: Check = {
  name: "unknown-agent",
  title: "Agent that is not defined",
  description:
    "An instruction, skill, command or agent sends work to an agent that no file defines: by `subagent_type`, by a forked skill's `agent`, in a sentence such as \"use the `reviewer` agent\", or in a table of agents. It is silent on examples and on the names of plugins' agents, and in prose also where the harness has no agents, something else in the project has that name, or the file passes `--agent` to another program. It is only noted where an enabled plugin is not installed.",
  reads: "files",
  run,
};
