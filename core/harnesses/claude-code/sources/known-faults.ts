// What the checks of `reins gc` find in a session's recorded files that kept a text from the model.

import type { HarnessFile } from "../../../model/evidence";
import type { HookDefinition } from "../../../model/hook-definitions";
import type { Check, Detection, Subject } from "../../../model/interfaces/check";
import type { Setting } from "../../../model/snapshots";
import { uniqueBy } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import type { LoadFault } from "../common/loading";
import { wrongFrontMatter } from "../health/instructions/wrong-front-matter";
import { deadMatcher } from "../health/mechanisms/dead-matcher";
import { hookOutputLost } from "../health/mechanisms/hook-output-lost";
import { invalidSettings } from "../health/mechanisms/invalid-settings";
import { unknownHookEvent } from "../health/mechanisms/unknown-hook-event";

export function told({ message, fix }: LoadFault, place?: string): string {
  return `${place ? `In ${place}: ` : ""}${message} ${fix}`;
}

/** The disk is not on record, so the checks see only these files. */
function findings(check: Check, recorded: HarnessFile[], project: string | null): Detection[] {
  const files = uniqueBy(recorded, ({ path }) => path).map((file) => ({ ...file, path: withSlashes(file.path) }));
  const read = (path: string): string | undefined => files.find((file) => file.path === path)?.text;
  const tree: Subject["tree"] = {
    files: [],
    folders: [],
    isWhole: false,
    removalsOf: () => undefined,
    textsBefore: () => [],
    kindOf: (path) => (read(path) === undefined ? undefined : "file"),
    savedAt: () => undefined,
    isExecutable: () => true,
    isIgnored: () => false,
    read,
  };
  return check.run({
    project: withSlashes(project ?? ""),
    home: "",
    config: "",
    files,
    unreadable: [],
    parts: [],
    tree,
  });
}

/** Where the client could not read it, or found no agent in it. */
export function frontMatterFault(file: HarnessFile): string | undefined {
  const fault = findings(wrongFrontMatter, [file], null).find(({ message }) => /not loaded|without its/.test(message));
  return fault && told(fault);
}

/** `hook` is the one that runs the script, if the settings can be read that far. */
export function hookFault(
  script: HarnessFile,
  hook: HookDefinition | undefined,
  { project, files }: Setting,
): string | undefined {
  const settings = files.filter(({ role, text }) => role === "settings" && text.includes(baseName(script.path)));
  const from = (check: Check, bears: (found: Detection) => boolean): Detection | undefined =>
    findings(check, [script, ...settings], project).find(bears);
  const fault =
    from(invalidSettings, ({ message }) => message.includes("skips the whole file")) ??
    from(unknownHookEvent, ({ about }) => about === hook?.event) ??
    from(
      deadMatcher,
      ({ about, message }) => [hook?.matcher, hook?.condition].includes(about) && /never/.test(message),
    ) ??
    from(hookOutputLost, ({ path }) => path === withSlashes(script.path));
  return fault && told(fault, `${relativeTo(project, fault.path)}:${fault.line}`);
}
