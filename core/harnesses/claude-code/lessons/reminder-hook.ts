// A hook that tells the agent the way out before it runs a command that keeps failing. It needs nothing but Node.js.

import type { Reminder, ReminderHooks } from "../../../model/interfaces/lesson-home";
import { BETWEEN_COMMANDS, commandPattern, NOT_COMMANDS } from "../../../util/command-start";
import { digest } from "../../../util/digest";
import { appendJson } from "../../../util/file-edits";

export const SETTINGS = ".claude/settings.json";

const MAX_NAME_CHARS = 40;

/** It stands in a shell command, so it has only letters, digits and dashes. */
function nameOf({ start }: Reminder): string {
  const words = start.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const name = words.join("-").slice(0, MAX_NAME_CHARS);
  return `avoid-${name === start.replaceAll(" ", "-") ? name : `${name}-${digest(start).slice(0, 4)}`}`;
}

const pathOf = (reminder: Reminder): string => `.claude/hooks/${nameOf(reminder)}.mjs`;

/** Recorded text stands only in the three literals at its top, escaped. */
function textOf(reminder: Reminder): string {
  return `// Tells the agent the way out before it runs a command that keeps failing in this project.

import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const COMMAND = ${JSON.stringify(reminder.start)};
const PATTERN = ${commandPattern(reminder.start)};
const ADVICE = ${JSON.stringify(reminder.advice)};

const call = await json(process.stdin);
const line = String(call.tool_input?.command).replace(${NOT_COMMANDS}, '""');

if (line.split(${BETWEEN_COMMANDS}).some((command) => PATTERN.test(command))) {
  // Each agent is refused only once in a session, so it can never be stuck here.
  const agent = \`\${call.session_id}-\${call.agent_id ?? "main"}\`.replace(/[^\\w-]/g, "");
  try {
    writeFileSync(join(tmpdir(), \`${nameOf(reminder)}-\${agent}\`), "", { flag: "wx" });
    console.error(\`\${ADVICE} If you still need \${COMMAND}, run it again.\`);
    process.exitCode = 2;
  } catch {}
}
`;
}

export const REMINDER_HOOKS: ReminderHooks = {
  file: SETTINGS,
  script: (reminder) => ({ path: pathOf(reminder), text: textOf(reminder) }),
  add(settings, reminder) {
    if (settings.includes(pathOf(reminder))) return settings;
    const hook = { type: "command", command: `node "\${CLAUDE_PROJECT_DIR}/${pathOf(reminder)}"`, timeout: 10 };
    return appendJson(settings, ["hooks", "PreToolUse"], { matcher: reminder.tool, hooks: [hook] });
  },
};
