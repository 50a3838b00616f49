// The hooks that a session's settings define.

import type { HarnessFile } from "../evidence";
import { object, objects, parseJson, text } from "../json";
import { baseName } from "../text";

export interface HookDefinition {
  event: string;
  matcher?: string;
  command: string;
  settings: HarnessFile;
  /** The recorded files that its command names. */
  scripts: HarnessFile[];
}

export function hookDefinitions(files: HarnessFile[]): HookDefinition[] {
  const scripts = files.filter((file) => file.role === "hook_script");
  const scriptsOf = (command: string): HarnessFile[] => {
    const names = new Set(command.split(/[\s"';|&]+/).map(baseName));
    return scripts.filter((script) => names.has(baseName(script.path)));
  };
  return files
    .filter((file) => file.role === "settings")
    .flatMap((settings) =>
      Object.entries(object(object(parseJson(settings.text)).hooks)).flatMap(([event, groups]) =>
        objects(groups).flatMap((group) =>
          objects(group.hooks).map((hook) => {
            const command = text(hook.command) ?? text(hook.url) ?? text(hook.prompt) ?? "";
            return { event, matcher: text(group.matcher), command, settings, scripts: scriptsOf(command) };
          }),
        ),
      ),
    );
}
