// Runs checks on a project, and makes a scan of what they find.

import { type Finding, type Scan, SEVERITIES, type Unchecked } from "../../model/health";
import type { Check, Subject } from "../../model/interfaces/check";
import { shownPath } from "../../model/interfaces/check";
import { isInstalled } from "../../model/snapshots";
import { compareText } from "../../util/collections";
import { digest } from "../../util/digest";
import { maskReport } from "../../util/secrets/masker";
import { errorMessage } from "../../util/text";
import { withoutDuplicates } from "./duplicates";
import { weighedBySessions } from "./looked-for";
import { folded } from "./repeats";
import { settleWaste, spentOf } from "./waste";

function findingsOf({ name, reads, run }: Check, subject: Subject): Finding[] {
  const seen = new Map<string, number>();
  // How an installed plugin is written is its author's concern, and an update would undo any edit.
  const installed = new Set(subject.files.flatMap((file) => (isInstalled(file) ? file.path : [])));
  const inOrder = run(subject)
    .filter(({ path }) => reads !== "files" || !installed.has(path))
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return inOrder.map((found) => {
    const path = shownPath(found.path, subject);
    // A finding from history stays the same one when the line at its cause is gone.
    const key = [name, found.habit ? "" : path, found.about].join("\0");
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    // Nothing is left to do about one that awaits later sessions.
    const severity = found.progress?.state === "changed" ? "info" : found.severity;
    const finding = { id: digest(key + earlier).slice(0, 12), check: name, ...found, severity, path };
    return subject.history?.masked(finding) ?? finding;
  });
}

export function compareFindings(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(b.sessions !== undefined) - Number(a.sessions !== undefined) ||
    // A failure costs more than its tokens.
    Number(a.waste !== undefined) - Number(b.waste !== undefined) ||
    // A breach has no price, but is of something that the user asked for.
    Number(b.rule !== undefined) - Number(a.rule !== undefined) ||
    (b.cost ?? 0) - (a.cost ?? 0) ||
    (b.sessions ?? 0) - (a.sessions ?? 0) ||
    compareText(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0)
  );
}

export type Checked = Pick<Scan, "findings" | "unchecked" | "gaps" | "settled" | "failed"> & {
  pricedBy?: [check: string, by: string][];
};

/** A check that throws costs only its own findings. Those in `settling` also say what the files show to be dealt with. */
export function runChecks(checks: readonly Check[], subject: Subject, settling: readonly Check[] = []): Checked {
  const gaps: string[] = [];
  const failed: string[] = [];
  const unchecked: Unchecked[] = [];
  const tried = <Item>({ name }: Check, work: () => Item[]): Item[] => {
    if (failed.includes(name)) return [];
    try {
      return work();
    } catch (error) {
      failed.push(name);
      gaps.push(`The check ${name} failed: ${errorMessage(error)}`);
      return [];
    }
  };
  const findings = checks.flatMap((check) =>
    tried(check, () => {
      const found = findingsOf(check, subject);
      const needs = found.length === 0 && check.lacks?.(subject);
      if (needs) unchecked.push({ check: check.name, needs });
      return found;
    }),
  );
  const settled: Record<string, string[]> = {};
  for (const check of settling)
    if (check.settled) settled[check.name] = tried(check, () => check.settled?.(subject) ?? []);
  const pricedBy = checks.flatMap(({ name, pricedBy: by }): [string, string][] => (by ? [[name, by]] : []));
  return { findings, unchecked, gaps, settled, failed, pricedBy };
}

export function scanFrom(subject: Subject, checked: Checked[], at: number): Scan {
  const gaps = checked.flatMap((own) => own.gaps);
  const spent = subject.history && spentOf(subject.history);
  const marked = (finding: Finding): Finding =>
    spent?.isEstimated && finding.cost ? { ...finding, isCostEstimated: true } : finding;
  const all = settleWaste(
    withoutDuplicates(
      weighedBySessions(
        checked.flatMap((own) => own.findings),
        subject.history,
      ),
    ),
    new Map(checked.flatMap((own) => own.pricedBy ?? [])),
  )
    .map(marked)
    .sort(compareFindings);
  const isFixed = ({ progress }: Finding): boolean => progress?.state === "fixed";
  const [findings, fixed] = [folded(all.filter((finding) => !isFixed(finding))), all.filter(isFixed)];
  const parts = subject.parts.map((part) => ({
    ...part,
    path: shownPath(part.path, subject),
    files: part.files?.map((path) => shownPath(path, subject)),
  }));
  const unchecked = checked.flatMap((own) => own.unchecked ?? []);
  const failed = checked.flatMap((own) => own.failed ?? []);
  const { project, isAway, history } = subject;
  return maskReport({
    project,
    isAway,
    at,
    findings,
    ignored: [],
    fixed,
    settled: Object.fromEntries(checked.flatMap((own) => Object.entries(own.settled ?? {}))),
    parts,
    window: history?.window,
    spent,
    unchecked,
    gaps,
    failed: failed.length > 0 ? failed : undefined,
  });
}
