// What the sessions add to the map of a harness.

import type { HarnessFile } from "../../../../model/evidence";
import type { Part } from "../../../../model/health";
import { wasInPlace } from "../../../../model/interfaces/check";
import type { SessionUse } from "../../../../model/session-use";
import { maxBy } from "../../../../util/collections";
import { capabilityKey } from "./capability-use";
import { entryFingerprint, isLoggedAs, occasionsFor, ownHooks } from "./hook-versions";

const LISTED: Part["kind"][] = ["skill", "command", "agent", "mcp"];
/** The editor's own server, which nobody configured. */
const BUILT_IN = "mcp:ide";

/** Whether a part of this kind would be in the session's list. With no server connected, there is no list of them. */
export function listsKindOf({ kind }: Pick<Part, "kind">, { listed, listsServers }: SessionUse): boolean {
  const start = capabilityKey({ kind, name: "" });
  return (kind === "mcp" && listsServers) || Object.keys(listed).some((key) => key.startsWith(start));
}

function timesUsed(part: Part, use: SessionUse, files: HarnessFile[]): (number | undefined)[] {
  if (part.kind === "permissions") return [use.ruledAt[part.path]];
  if (LISTED.includes(part.kind)) return [use.called[capabilityKey(part)]];
  if (part.kind !== "hook") return [use.loaded[part.path]];
  const hook = ownHooks(files).find(
    ({ settings, line, command }) =>
      settings.path === part.path && line === part.line && command === part.hook?.command,
  );
  if (!hook) return [];
  const logged = use.hooks.flatMap((one) => (isLoggedAs(hook, one) ? one.runs.map(({ at }) => at) : []));
  return [...logged, ...(wasInPlace(use, hook.settings, entryFingerprint(hook)) ? occasionsFor(hook, use) : [])];
}

/** Servers that no harness file names, such as an account's connectors and those given by a flag. */
function otherServers(parts: Part[], sessions: SessionUse[]): Part[] {
  const latest = sessions.findLast((use) => listsKindOf({ kind: "mcp" }, use));
  const known = new Set([BUILT_IN, ...parts.map(capabilityKey), ...(latest?.projectServers ?? [])]);
  return Object.keys(latest?.listed ?? {})
    .filter((key) => key.startsWith("mcp:") && !known.has(key))
    .map((key) => ({
      kind: "mcp",
      name: key.slice("mcp:".length),
      path: latest?.project ?? "",
      scope: "user",
      layer: "capability",
      nature: "mechanism",
      loads: "its tools are listed always",
      tokens: { always: 0, whenLoaded: 0 },
    }));
}

export function withUse(parts: Part[], sessions: SessionUse[], files: HarnessFile[]): Part[] {
  return [...parts, ...otherServers(parts, sessions)].map((part) => {
    const uses = sessions.flatMap((use) =>
      timesUsed(part, use, files).flatMap((at) => (at === undefined ? [] : { at, session: use.session })),
    );
    const latest = LISTED.includes(part.kind) ? sessions.findLast((use) => listsKindOf(part, use)) : undefined;
    // A description that has changed since is better told by its file.
    const modifiedAt = part.kind === "mcp" ? 0 : (files.find(({ path }) => path === part.path)?.modifiedAt ?? 0);
    const isCurrent = latest && modifiedAt <= latest.startedAt && (part.kind === "mcp" || part.tokens.always > 0);
    const always = (isCurrent ? latest.listed[capabilityKey(part)] : undefined) ?? part.tokens.always;
    return { ...part, tokens: { ...part.tokens, always }, lastUse: maxBy(uses, ({ at }) => at) };
  });
}
