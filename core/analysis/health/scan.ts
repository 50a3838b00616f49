// Runs checks on a project, and makes a scan of what they find.

import { type Finding, type Scan, SEVERITIES } from "../../model/health";
import type { Check, Subject } from "../../model/interfaces/check";
import { shownPath } from "../../model/interfaces/check";
import { compareText } from "../../util/collections";
import { digest } from "../../util/digest";
import { maskReport } from "../../util/secrets/masker";
import { errorMessage } from "../../util/text";

function findingsOf({ name, run }: Check, subject: Subject): Finding[] {
  const seen = new Map<string, number>();
  const inOrder = run(subject).toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return inOrder.map((found) => {
    const path = shownPath(found.path, subject);
    const key = [name, path, found.about].join("\0");
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return { id: digest(key + earlier).slice(0, 12), check: name, ...found, path };
  });
}

function compareFindings(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    compareText(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0)
  );
}

export type Checked = Pick<Scan, "findings" | "gaps">;

/** A check that throws costs only its own findings. */
export function runChecks(checks: readonly Check[], subject: Subject): Checked {
  const gaps: string[] = [];
  const findings = checks.flatMap((check) => {
    try {
      return findingsOf(check, subject);
    } catch (error) {
      gaps.push(`The check ${check.name} failed: ${errorMessage(error)}`);
      return [];
    }
  });
  return { findings, gaps };
}

export function scanFrom(subject: Subject, checked: Checked[], at: number): Scan {
  const gaps = checked.flatMap((own) => own.gaps);
  const findings = checked.flatMap((own) => own.findings).sort(compareFindings);
  const parts = subject.parts.map((part) => ({
    ...part,
    path: shownPath(part.path, subject),
    files: part.files?.map((path) => shownPath(path, subject)),
  }));
  const { project, history } = subject;
  return maskReport({ project, at, findings, ignored: [], parts, window: history?.window, gaps });
}
