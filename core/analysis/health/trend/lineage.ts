// How the versions of harness files descend from one another. It goes by their texts, so that it is the same whether a
// version came by an edit, a commit, a rebase or a pull.

import type { FileVersion } from "../../../model/session-use";
import { append, compareText, once } from "../../../util/collections";
import { ABSENT, type FileEdit, type Revision } from "./vocabulary";

interface Node {
  edit: FileEdit;
  revision: Revision;
  /** The edits that its result has been through, itself included. */
  includes: Set<FileEdit>;
  patch(): string;
}

/** The lines that an edit adds and removes, wherever they stand. Empty where it only moves some. */
function patchOf({ before, after }: FileEdit): string {
  const counts = new Map<string, number>();
  for (const line of before().split(/\r?\n/)) counts.set(line, (counts.get(line) ?? 0) - 1);
  for (const line of after().split(/\r?\n/)) counts.set(line, (counts.get(line) ?? 0) + 1);
  const lines = [...counts].flatMap(([line, count]) => (count === 0 ? [] : `${count} ${line}`));
  return lines.sort(compareText).join("\n");
}

export class Lineage {
  /** The earliest first, each with only the edits that it was the first to make. */
  readonly changes: Revision[] = [];
  private readonly nodes = new Map<string, Node[]>();

  constructor(revisions: Revision[]) {
    for (const revision of revisions.toSorted((a, b) => a.at - b.at)) {
      const change: Revision = { ...revision, edits: [] };
      for (const edit of revision.edits) this.add(edit, change);
      if (change.edits.length > 0) this.changes.push(change);
    }
  }

  /** The edits that a version, as it was used at that time, has been through. Undefined where it is not known. */
  editsIn({ name, digest, commit }: FileVersion, at: number): ReadonlySet<FileEdit> | undefined {
    const nodes = this.nodes.get(name) ?? [];
    const made = nodes.findLast(({ edit, revision }) => edit.to === digest && revision.at <= at);
    if (made) return made.includes;
    // It is from before the first edit, or it was in use before it was committed.
    const first = nodes.find(({ edit }) => edit.to === digest || edit.from.some((from) => from === digest));
    if (first) return first.edit.to === digest ? first.includes : new Set();
    return nodes.find(({ revision }) => commit && revision.commit === commit)?.includes;
  }

  private add(edit: FileEdit, revision: Revision): void {
    const earlier = this.nodes.get(edit.name) ?? [];
    const parents = edit.from.flatMap((from) => earlier.findLast((node) => node.edit.to === from) ?? []);
    const includes = new Set([edit, ...parents.flatMap((parent) => [...parent.includes])]);
    const patch = once(() => patchOf(edit));
    // An edit that comes after its like, and not beside it, makes it anew.
    const beside = revision.isMerge ? [] : earlier.filter((node) => !includes.has(node.edit));
    const twin =
      beside.find((node) => node.edit.to === edit.to) ??
      beside.find((node) => !node.revision.isMerge && edit.to !== ABSENT && patch() && node.patch() === patch());
    append(this.nodes, edit.name, { edit, revision, includes, patch });
    if (!twin) {
      if (!revision.isMerge) revision.edits.push(edit);
      return;
    }
    for (const other of twin.edit.to === edit.to ? twin.includes : [twin.edit]) includes.add(other);
    const { commit, subject, isOnMain } = revision;
    // The commit that stays on the main branch is the one that people will find.
    const isBetter = !twin.revision.commit || (isOnMain && !twin.revision.isOnMain && twin.patch() === patch());
    if (commit && isBetter) Object.assign(twin.revision, { commit, subject, isOnMain });
  }
}
