// One fault may show both in the files and in the sessions, or to two checks. It is reported once.

import type { Finding } from "../../model/health";
import { baseName, scriptNameIn } from "../../util/text";

const RECURRING = "recurring-failure";

/** The finding that stands for both, or undefined where they are about different faults. */
function joined(failure: Finding, other: Finding): Finding | undefined {
  const { id, habit, sessions, times, rounds, cost, examples, progress } = failure;
  if (!habit || other.check === RECURRING) return undefined;
  if (habit.kind === "hook") {
    const script = scriptNameIn(habit.did);
    const isUnstarted =
      other.check === "missing-hook-script" || (other.check === "hook-relative-path" && other.sessions !== undefined);
    const isSame =
      other.check === "hook-failing"
        ? other.about.includes(`: ${habit.did.replace(/ ?…$/, "")}`)
        : isUnstarted && script === baseName(other.about);
    if (!isSame || !failure.about.startsWith("hook_crash")) return undefined;
    // The other check knows the hook's place and what is wrong with it, and that it is wrong still.
    const isOpen = progress?.state === "open" || progress?.state === "reopened";
    const state = isOpen ? progress : progress && { state: "open" as const, before: progress.before };
    return { ...other, id, habit, sessions, times, rounds, cost, examples, progress: state };
  }
  if (other.check === "dead-reference") {
    const isSame = habit.kind === "path" && `/${habit.did}/`.includes(`/${other.about.replace(/^\.\/|\/$/g, "")}/`);
    if (!isSame || (failure.line !== undefined && (failure.path !== other.path || failure.line !== other.line)))
      return undefined;
    const isOpen = progress?.state === "open" || progress?.state === "reopened";
    return isOpen
      ? {
          ...failure,
          path: other.path,
          line: other.line,
          repair: other.repair,
          fix: other.repair ? other.fix : failure.fix,
        }
      : undefined;
  }
  const shared = other.examples?.filter(({ round }) => examples?.some((own) => own.round === round)) ?? [];
  return other.check === "recurring-pitfall" && shared.length > 1 && progress?.state !== "fixed" ? failure : undefined;
}

function explains({ check, path, line, about }: Finding, runs: Finding): boolean {
  if (path !== runs.path) return false;
  if (check === "missing-hook-script") return line === runs.line && runs.evidence.includes(baseName(about));
  // A script with a relative path may also be found, and then fail for a reason of its own.
  return check === "hook-relative-path" && `/${runs.unfound ?? ""}`.replace(/\\+/g, "/").endsWith(`/${about}`);
}

/** The file shows why a hook cannot start, and the sessions how often it did not. */
function withFailedStarts(findings: Finding[]): Finding[] {
  const unstarted = findings.filter(({ check, severity }) => check === "hook-failing" && severity === "error");
  const absorbed = new Set<Finding>();
  const counted = findings.map((finding) => {
    const runs = unstarted.find((own) => explains(finding, own));
    if (!runs) return finding;
    absorbed.add(runs);
    return { ...runs, ...finding, severity: runs.severity, evidence: runs.evidence };
  });
  return counted.filter((finding) => !absorbed.has(finding)).map(({ unfound: _, ...finding }) => finding);
}

/** A red line has a finding of its own, and a rule whose command fails should not be enforced. */
function isCovered({ rule, path, line, about }: Finding, all: Finding[]): boolean {
  const covers = (other: Finding): boolean => {
    if (other.path !== path) return false;
    if (other.check === "red-line-broken") return other.line === line;
    if (other.check !== RECURRING || !other.cause || other.progress?.state === "fixed") return false;
    return other.line === line || (other.habit?.kind === "command" && ` ${about} `.includes(` ${other.habit.did} `));
  };
  return rule !== undefined && all.some(covers);
}

export function withoutDuplicates(all: Finding[]): Finding[] {
  const findings = withFailedStarts(all).filter((finding) => !isCovered(finding, all));
  const absorbed = new Set<Finding>();
  const failures = new Map(
    findings
      .filter(({ check }) => check === RECURRING)
      .map((failure) => {
        let whole = failure;
        for (const other of findings) {
          const both = absorbed.has(other) ? undefined : joined(failure, other);
          if (!both) continue;
          absorbed.add(other);
          if (whole === failure) whole = both;
          if (failure.habit?.kind === "path") break;
        }
        return [failure, whole];
      }),
  );
  return findings.flatMap((finding) => (absorbed.has(finding) ? [] : (failures.get(finding) ?? finding)));
}
