// The harness files as they are today, and the edits by which they came to be so.

import type { HarnessEdit, History, Subject } from "../../model/interfaces/check";
import type { SessionUse } from "../../model/session-use";
import { once } from "../../util/collections";
import { digestOfFile } from "../../util/digest";
import { remembered } from "../../util/memo";
import { pathBelow, resolveFrom, withHome } from "../../util/recorded-paths";

/** An edit that only today's file shows. With `isUnseen`, no earlier text of it is on record. */
export interface Edit extends HarnessEdit {
  isToday?: boolean;
  isUnseen?: boolean;
  /** When the file was last seen without it. */
  lackingAt?: number;
}

export class HarnessEdits {
  private readonly texts = new Map<string, { text?: string }>();
  private known?: Edit[];
  /** From the project's folder, or whole. */
  readonly names: string[];

  constructor(
    readonly subject: Subject,
    readonly history: History,
  ) {
    const own = subject.files
      .filter(({ role }) => role !== "memory" && role !== "servers" && role !== "misplaced_skill")
      .map(({ path }) => this.nameOf(path));
    const sent = history.sessions.flatMap(({ instructions }) => Object.keys(instructions));
    this.names = subject.isAway ? [] : [...new Set([...own, ...sent])];
  }

  nameOf(path: string): string {
    const { project, home } = this.subject;
    return pathBelow(project, withHome(path, home)) ?? withHome(path, home);
  }

  pathOf(name: string): string {
    return resolveFrom(this.subject.project, name);
  }

  today(name: string): string | undefined {
    return remembered(this.texts, name, () => ({ text: this.subject.tree.read(this.pathOf(name)) })).text;
  }

  /** For a change whose time is not known. */
  get afterAll(): number {
    return this.history.sessions.reduce((last, { endedAt }) => Math.max(last, endedAt), 0) + 1;
  }

  /** The earliest first. */
  all(): Edit[] {
    this.known ??= this.withToday();
    return this.known;
  }

  /** A file's date is that of its last edit or of a checkout. Sessions that were sent another text tell more. */
  dateOf({ name, at, isToday, lackingAt = 0 }: Omit<Edit, "before" | "after">, lastFailed: SessionUse): number {
    // Other edits may have come between the last failure and this one.
    const lastWithout = this.history.sessions.findLast(
      ({ startedAt, instructions }) =>
        startedAt > lastFailed.startedAt && startedAt <= lackingAt && name in instructions,
    );
    const last = lastWithout ?? lastFailed;
    const isKnown = isToday && Object.keys(last.instructions).length > 0;
    const first = this.history.sessions.find(
      ({ startedAt, harness, instructions }) =>
        isKnown &&
        startedAt > last.startedAt &&
        harness === last.harness &&
        name in instructions &&
        instructions[name] !== last.instructions[name],
    );
    return first ? Math.min(at, first.startedAt - 1) : at;
  }

  private withToday(): Edit[] {
    const { edits, copies } = this.history.harness();
    const recorded = edits.map((edit) => ({ ...edit, name: this.nameOf(edit.name) }));
    const latest = new Map([...copies].map(([name, copy]) => [this.nameOf(name), copy]));
    for (const { name, at, after } of recorded.toSorted((a, b) => a.at - b.at))
      if (at >= (latest.get(name)?.at ?? 0)) latest.set(name, { at, text: after });
    const known = once(
      () => new Set([...latest.values()].flatMap(({ isLater, text }) => (isLater ? [] : digestOfFile(text())))),
    );
    const fresh = this.names.flatMap((name): Edit[] => {
      const [after = "", copy] = [this.today(name), latest.get(name)];
      // A copy from after the sessions tells of their time no more than today's file does.
      const before = copy?.isLater && digestOfFile(copy.text()) === digestOfFile(after) ? undefined : copy?.text();
      const at = this.subject.tree.savedAt(this.pathOf(name)) ?? this.afterAll;
      if (digestOfFile(before ?? "") === digestOfFile(after)) return [];
      // A link is on record by the name of its target.
      if (before === undefined && known().has(digestOfFile(after))) return [];
      const seen = before === undefined ? { isUnseen: true } : { lackingAt: copy?.at };
      return [{ name, at, before: () => before ?? "", after: () => after, isToday: true, ...seen }];
    });
    return [...recorded, ...fresh].sort((a, b) => a.at - b.at);
  }
}
