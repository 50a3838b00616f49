// The layers of settings, as the client names them in its records.

import type { Signals } from "../../../model/claims";
import type { Layer } from "../permissions";

const SOURCES: Record<string, { layer?: Layer; name: string }> = {
  userSettings: { layer: "user", name: "the user's settings" },
  projectSettings: { layer: "project", name: "the project's settings" },
  localSettings: { layer: "local", name: "the project's local settings" },
  policySettings: { layer: "managed", name: "managed settings" },
  flagSettings: { layer: "flag", name: "--settings" },
  cliArg: { layer: "cli", name: "the command line" },
  session: { name: "this session's approvals" },
  command: { layer: "command", name: "a skill's or command's tool list" },
};

/** Undefined where the client named none. With no `layer`, it is one that lives in the client's memory alone. */
export function reportedLayer({ ruleSource }: Signals): { layer?: Layer; name: string } | undefined {
  if (typeof ruleSource !== "string") return undefined;
  return Object.hasOwn(SOURCES, ruleSource) ? SOURCES[ruleSource] : { name: ruleSource };
}

export function inLayer(signals: Signals): string {
  const source = reportedLayer(signals);
  return source ? ` in ${source.name}` : "";
}
