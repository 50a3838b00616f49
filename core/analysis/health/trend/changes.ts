// What changed in a harness from one session to the next.

import type { HarnessFile } from "../../../model/evidence";
import type { Vitals } from "../../../model/session-use";
import type { Ref } from "../../../model/vocabulary";
import { plural } from "../../../util/format";
import { baseName } from "../../../util/text";
import type { Change } from "./vocabulary";

export type BareChange = Omit<Change, "before" | "after">;

/** Of each kind. */
const MAX_CHANGES = 30;

function differences(before: Map<string, string>, after: Map<string, string>): Change["changed"] {
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => ({ name, how: !before.has(name) ? "added" : after.has(name) ? "edited" : "removed" }));
}

export function textsOf(files: HarnessFile[]): Map<string, string> {
  return new Map(files.map(({ path, text }) => [path, text]));
}

/** `filesAt` gives a snapshot's lasting files, with their paths as they are shown. */
export function fileChanges(sessions: Vitals[], filesAt: (ref: Ref) => HarnessFile[]): BareChange[] {
  const known = sessions.flatMap(({ files, ...rest }) => (files ? { ...rest, ...files } : []));
  const steps = known.flatMap((after, index) => {
    const before = known[index - 1];
    return before && before.digest !== after.digest ? { before, after } : [];
  });
  return steps.slice(-MAX_CHANGES).flatMap(({ before, after }) => {
    const files = filesAt(after.ref);
    const changed = differences(textsOf(filesAt(before.ref)), textsOf(files));
    const [first] = changed;
    if (!first) return [];
    const savedAt = files
      .filter(({ path }) => changed.some(({ name }) => name === path))
      .map(({ modifiedAt = 0 }) => modifiedAt)
      .filter((at) => at > before.startedAt && at < after.startedAt);
    const others = changed.length > 1 ? `, and ${plural(changed.length - 1, "more file")}` : "";
    return {
      id: `files-${after.session}`,
      kind: "files",
      at: savedAt.length > 0 ? Math.max(...savedAt) : after.startedAt,
      title: `${first.name
        .split("/")
        .slice(baseName(first.name) === "SKILL.md" ? -2 : -1)
        .join("/")} ${first.how}${others}`,
      changed,
      sessions: [before.session, after.session],
    };
  });
}

/** The prompt also differs by model and by how the client was started, so only like is compared with like. */
export function clientChanges(sessions: Vitals[]): BareChange[] {
  const latest = new Map<string, { session: string; version: string; digests: Record<string, string> }>();
  const compared = new Set<string>();
  const changes = sessions.flatMap(({ session, startedAt, client }): BareChange[] => {
    if (!client) return [];
    const before = latest.get(client.setUp);
    latest.set(client.setUp, { session, ...client });
    if (!before || before.version === client.version || compared.has(client.version)) return [];
    compared.add(before.version).add(client.version);
    const changed = differences(new Map(Object.entries(before.digests)), new Map(Object.entries(client.digests)));
    const title = `${client.title} ${before.version} → ${client.version}`;
    const sessions: Change["sessions"] = [before.session, session];
    return changed.length > 0
      ? [{ id: `client-${session}`, kind: "client", at: startedAt, title, changed, sessions }]
      : [];
  });
  return changes.slice(-MAX_CHANGES);
}
