// The changes to a project's harness, each able to tell whether a stretch of work ran with it.

import type { FileVersion, Stretch, Vitals } from "../../../model/session-use";
import { plural } from "../../../util/format";
import { remembered } from "../../../util/memo";
import { baseName } from "../../../util/text";
import { Lineage } from "./lineage";
import { ABSENT, type Change, type FileEdit, type Revision, type TextChange } from "./vocabulary";

export interface FoundChange extends Omit<Change, "before" | "after" | "alongWith"> {
  isIn(stretch: Stretch, session: Vitals): boolean;
  texts(): TextChange[];
}

function titleOf([first, ...others]: Change["changed"]): string {
  const name = first?.name.split("/").slice(baseName(first.name) === "SKILL.md" ? -2 : -1);
  return `${name?.join("/")} ${first?.how}${others.length > 0 ? `, and ${plural(others.length, "more file")}` : ""}`;
}

export function fileChanges(revisions: Revision[]): FoundChange[] {
  const lineage = new Lineage(revisions);
  const named = new Map<number[], Map<string, FileVersion>>();
  const filesOf = (set: number[], { versions }: Vitals): Map<string, FileVersion> =>
    remembered(named, set, () => new Map(set.flatMap((place) => versions[place] ?? []).map((one) => [one.name, one])));
  // One file may have hundreds of changes, which all ask the same.
  const answers = new Map<Stretch, Map<string, { edits?: ReadonlySet<FileEdit> }>>();
  const editsIn = (version: FileVersion, stretch: Stretch): ReadonlySet<FileEdit> | undefined =>
    remembered(
      remembered(answers, stretch, () => new Map()),
      version.name + version.digest,
      () => ({ edits: lineage.editsIn(version, stretch.at) }),
    ).edits;
  return lineage.changes.map(({ id, at, commit, subject, sessions, edits }) => {
    const changed = edits.map(({ name, from, to }): Change["changed"][number] => ({
      name,
      how: from.includes(ABSENT) ? "added" : to === ABSENT ? "removed" : "edited",
    }));
    return {
      ...{ id, kind: "files", at, title: titleOf(changed), changed, commit, subject, sessions },
      texts: () => edits.map(({ name, before, after }) => ({ name, before: before(), after: after() })),
      isIn: (stretch, session) => {
        const set = session.fileSets[stretch.files ?? -1];
        return edits.some((edit) => {
          const { name } = edit;
          const sent = stretch.sent?.[name] && editsIn({ name, digest: stretch.sent[name] }, stretch);
          if (sent) return sent.has(edit);
          if (!set) return (stretch.readAt ?? stretch.at) >= at;
          const version = filesOf(set, session).get(name) ?? { name, digest: ABSENT };
          return editsIn(version, stretch)?.has(edit) ?? (version.savedAt ?? stretch.at) >= at;
        });
      },
    };
  });
}

/** The prompt also differs by model and by how the client was started, so only like is compared with like. */
export function clientChanges(sessions: Vitals[], textsOf: (session: string) => Map<string, string>): FoundChange[] {
  const latest = new Map<string, NonNullable<Vitals["client"]> & { session: string }>();
  const compared = new Set<string>();
  return sessions.flatMap(({ session, startedAt, client }): FoundChange[] => {
    if (!client) return [];
    const before = latest.get(client.setUp);
    latest.set(client.setUp, { session, ...client });
    if (!before || before.version === client.version || compared.has(client.title + client.version)) return [];
    compared.add(client.title + before.version).add(client.title + client.version);
    const changed = Object.keys({ ...client.digests, ...before.digests })
      .filter((name) => before.digests[name] !== client.digests[name])
      .map((name): Change["changed"][number] => ({
        name,
        how: !before.digests[name] ? "added" : client.digests[name] ? "edited" : "removed",
      }));
    const change: FoundChange = {
      id: `client-${session}`,
      kind: "client",
      at: startedAt,
      title: `${client.title} ${before.version} → ${client.version}`,
      changed,
      sessions: [before.session, session],
      isIn: ({ at, version }) => version === client.version || (version !== before.version && at >= startedAt),
      texts: () => {
        const [old, current] = [textsOf(before.session), textsOf(session)];
        return changed.map(({ name }) => ({ name, before: old.get(name) ?? "", after: current.get(name) ?? "" }));
      },
    };
    return changed.length > 0 ? [change] : [];
  });
}
