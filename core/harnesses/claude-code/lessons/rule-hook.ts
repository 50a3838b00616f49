// Where the hook of enforced rules is kept, and the settings that run it.

import { getNodeValue } from "jsonc-parser";
import type { HookMoment } from "../../../model/enforcement";
import type { RuleHook } from "../../../model/interfaces/lesson-home";
import { appendJson, removeJson } from "../../../util/file-edits";
import { list, object, objects } from "../../../util/json";
import { jsonTree } from "../../../util/json-file";
import { SETTINGS } from "./reminder-hook";

const SCRIPT = ".claude/hooks/reins-rules.cjs";
const [SHELL, EDIT] = ["Bash|PowerShell", "Edit|MultiEdit|Write"];
const ENTRIES: Record<HookMoment, { events: string[]; matcher?: string }> = {
  "before shell": { events: ["PreToolUse"], matcher: SHELL },
  "before edit": { events: ["PreToolUse"], matcher: EDIT },
  "before read": { events: ["PreToolUse"], matcher: "Read" },
  "after shell": { events: ["PostToolUse", "PostToolUseFailure"], matcher: SHELL },
  "after edit": { events: ["PostToolUse"], matcher: EDIT },
  "after read": { events: ["PostToolUse"], matcher: "Read" },
  end: { events: ["Stop"] },
};

function withEntry(settings: string, event: string, matcher?: string): string {
  const root = jsonTree(settings);
  const present = objects(object(object(root && getNodeValue(root)).hooks)[event]);
  if (present.some((entry) => entry.matcher === matcher && JSON.stringify(entry).includes(SCRIPT))) return settings;
  const hook = { type: "command", command: `node "\${CLAUDE_PROJECT_DIR}/${SCRIPT}"`, timeout: 10 };
  return appendJson(settings, ["hooks", event], { matcher, hooks: [hook] });
}

function keepOnly(settings: string, moments: HookMoment[]): string {
  const root = jsonTree(settings);
  const isNeeded = (event: string, matcher: unknown): boolean =>
    moments.some((moment) => ENTRIES[moment].events.includes(event) && ENTRIES[moment].matcher === matcher);
  const places = Object.entries(object(object(root && getNodeValue(root)).hooks)).flatMap(([event, entries]) =>
    list(entries).flatMap((entry, index) => {
      const { matcher, hooks } = object(entry);
      const own = list(hooks).findIndex((hook) => JSON.stringify(hook).includes(SCRIPT));
      if (own < 0 || isNeeded(event, matcher)) return [];
      // The user may have put a hook of their own beside it.
      return [["hooks", event, index, ...(list(hooks).length > 1 ? ["hooks", own] : [])]];
    }),
  );
  return places.reduceRight((text, place) => removeJson(text, place), settings);
}

export const RULE_HOOK: RuleHook = {
  file: SETTINGS,
  built: "rule-hook.js",
  script: SCRIPT,
  data: SCRIPT.replace(/cjs$/, "json"),
  shell: "Bash",
  keepOnly,
  add: (settings, moments) =>
    moments
      .map((moment) => ENTRIES[moment])
      .reduce((text, { events, matcher }) => events.reduce((own, on) => withEntry(own, on, matcher), text), settings),
};
