// Runs every check on a project.

import { compareText } from "../collections";
import { digest } from "../digest";
import { errorMessage } from "../text";
import type { Check, Subject } from "./check";
import { CHECKS } from "./checks";
import { shownPath } from "./shown-path";
import { type Finding, type Scan, SEVERITIES } from "./vocabulary";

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

/** A check that throws costs only its own findings. */
export function scanSubject(subject: Subject, at: number): Scan {
  const gaps = subject.tree.isWhole ? [] : ["The folder was not listed in full, so some checks kept silent."];
  const findings = CHECKS.flatMap((check) => {
    try {
      return findingsOf(check, subject);
    } catch (error) {
      gaps.push(`The check ${check.name} failed: ${errorMessage(error)}`);
      return [];
    }
  });
  const parts = subject.parts.map((part) => ({
    ...part,
    path: shownPath(part.path, subject),
    files: part.files?.map((path) => shownPath(path, subject)),
  }));
  const { project, history } = subject;
  return { project, at, findings: findings.sort(compareFindings), ignored: [], parts, window: history?.window, gaps };
}
