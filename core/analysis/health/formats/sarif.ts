// SARIF 2.1.0, as code scanning services read it.

import type { Finding, Scan } from "../../../model/health";
import type { JsonObject } from "../../../util/json";
import { CHECKS } from "../checks";
import { unfolded } from "../repeats";
import { causeSentence, countsOf, progressOfFinding } from "../wording";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** With no `uri`, they say nothing of this machine. */
const BASES = {
  "%SRCROOT%": { description: { text: "The project's folder." } },
  HOME: { description: { text: "The user's home folder." } },
};

function artifactOf(path: string): JsonObject {
  const encoded = (relative: string): string => relative.split("/").map(encodeURIComponent).join("/");
  if (path.startsWith("~/")) return { uri: encoded(path.slice(2)), uriBaseId: "HOME" };
  if (/^(\/|\w:\/)/.test(path))
    return { uri: `file:///${encoded(path.replace(/^\//, "")).replace(/^(\w)%3A/, "$1:")}` };
  return { uri: encoded(path), uriBaseId: "%SRCROOT%" };
}

/** Braces would make a placeholder. */
function messageOf(text: string): JsonObject {
  return { text: text.replace(/[{}]/g, "$&$&") };
}

function resultOf(finding: Finding): JsonObject {
  const { id, check, severity, path, line, message, evidence, fix, snippet } = finding;
  const { sessions, times, rounds, cost, waitedMs, cause, wayOut, examples, progress } = finding;
  const counts = countsOf(finding).join(", ");
  const told = [
    message,
    counts && `So far: ${counts}.`,
    causeSentence(finding),
    wayOut,
    progressOfFinding(finding),
    fix,
  ];
  return {
    ruleId: check,
    level: LEVELS[severity],
    // Brackets would make a link.
    message: messageOf(told.filter(Boolean).join(" ").replace(/[[\]]/g, "\\$&")),
    locations: [{ physicalLocation: { artifactLocation: artifactOf(path), region: { startLine: line ?? 1 } } }],
    partialFingerprints: { "reins/v1": id },
    properties: { evidence, snippet, sessions, times, rounds, cost, waitedMs, cause, wayOut, examples, progress },
  };
}

export function toSarif({ findings, ignored, gaps, unchecked = [] }: Scan, version: string): JsonObject {
  const rules = CHECKS.map(({ name, title, description }) => ({
    id: name,
    shortDescription: messageOf(title),
    fullDescription: messageOf(description),
  }));
  const suppressed = ignored.flatMap((finding) =>
    unfolded(finding).map((place) => ({
      ...resultOf(place),
      suppressions: [{ kind: "external", justification: finding.reason }],
    })),
  );
  // Either every result of a run has suppressions, or none has.
  const open = findings
    .flatMap(unfolded)
    .map((finding) => ({ ...resultOf(finding), ...(ignored.length > 0 && { suppressions: [] }) }));
  const toolExecutionNotifications = [
    ...gaps.map((text) => ({ message: messageOf(text) })),
    ...unchecked.map(({ check, needs }) => ({
      level: "note",
      associatedRule: { id: check },
      message: messageOf(`${check} did not run. It needs ${needs}.`),
    })),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "reins", version, rules } },
        originalUriBaseIds: BASES,
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: [...open, ...suppressed],
      },
    ],
  };
}
