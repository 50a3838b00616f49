import { findingsOf } from "./health";

export const SETTINGS = ".claude/settings.json";

export const pretty = (values) => JSON.stringify(values, null, 2);

/** Settings with one hook, whose command is on line 8, or on line 9 after a matcher. */
export function settingsWith(event, hook, matcher?) {
  const fields = typeof hook === "string" ? { command: hook } : hook;
  return pretty({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...fields }] }] } });
}

export function hookFindings(check, sandbox, event, hook, files = {}) {
  return findingsOf(check, sandbox, { [SETTINGS]: settingsWith(event, hook), ...files });
}
