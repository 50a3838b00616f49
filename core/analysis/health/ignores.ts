// The findings that a project has put aside, each with its reason.

import { findNodeAtLocation, getNodeValue } from "jsonc-parser";
import picomatch from "picomatch";
import type { Finding, Scan } from "../../model/health";
import type { Check } from "../../model/interfaces/check";
import { groupBy } from "../../util/collections";
import { appendJson } from "../../util/file-edits";
import { object, text } from "../../util/json";
import { jsonTree } from "../../util/json-file";
import { lineAt } from "../../util/markdown-file";
import { fitsMasked } from "../../util/masked-text";
import { maskText } from "../../util/secrets/masker";
import { asOne, unfolded } from "./repeats";

/** In the project's folder, to be committed. */
export const PROJECT_CONFIG = "reins.json";
const LIST = ["gc", "ignore"];

interface Ignore {
  check: string;
  /** Paths or globs. With none, it holds anywhere. */
  paths: string[];
  about?: string;
  /** What its line says, where only that line is meant. */
  evidence?: string;
  reason: string;
}

/** Throws where the text is malformed. */
export function ignoresIn(source: string): Ignore[] {
  const root = jsonTree(source);
  const entries = root && findNodeAtLocation(root, LIST);
  if (entries && entries.type !== "array") throw new Error(`${LIST.join(".")} is not a list.`);
  return (entries?.children ?? []).map((node) => {
    const entry = object(getNodeValue(node));
    const [check, reason] = [text(entry.check), text(entry.reason)?.trim()];
    if (!check || !reason) throw new Error(`Line ${lineAt(source, node.offset)}: an entry needs a check and a reason.`);
    const paths = [entry.path].flat().flatMap((path) => text(path) || []);
    return { check, reason, paths, about: text(entry.about), evidence: text(entry.evidence) };
  });
}

function fits(written: string | undefined, own: string): boolean {
  return !written || fitsMasked(written, own) || fitsMasked(own, written);
}

function covers({ check, paths, about, evidence }: Ignore, finding: Finding): boolean {
  // One from history is the same finding when the line at its cause moves to another file, or goes.
  const isAnywhere = paths.length === 0 || (about && finding.habit);
  return (
    check === finding.check &&
    Boolean(isAnywhere || paths.includes(finding.path) || picomatch.isMatch(finding.path, paths, { dot: true })) &&
    fits(about, finding.about) &&
    fits(evidence, finding.evidence)
  );
}

/** The snippet that places share must not hold what was put aside. */
function withOwnSnippet(places: Finding[], checks: readonly Check[]): Finding[] {
  const snippet = checks.find(({ name }) => name === places[0]?.check)?.snippetOf?.(places);
  return snippet ? places.map((place) => ({ ...place, snippet })) : places;
}

export function withoutIgnored(scan: Scan, ignores: Ignore[], checks: readonly Check[] = []): Scan {
  // An entry may cover only some of a finding's places.
  const sorted = scan.findings.flatMap((whole) =>
    [...groupBy(unfolded(whole), (place) => ignores.find((entry) => covers(entry, place))?.reason ?? "")].flatMap(
      ([reason, places]) => asOne(withOwnSnippet(places, checks)).map((finding) => ({ finding, reason })),
    ),
  );
  return {
    ...scan,
    findings: sorted.flatMap(({ finding, reason }) => (reason ? [] : finding)),
    ignored: sorted.flatMap(({ finding, reason }) => (reason ? { ...finding, reason } : [])),
    fixed: scan.fixed?.filter((finding) => !ignores.some((entry) => covers(entry, finding))),
  };
}

/** With `onlyThere`, the same mistake on the file's other lines stays open. */
export function withIgnore(source: string, finding: Finding, reason: string, onlyThere = false): string {
  const { check, habit } = finding;
  const line = onlyThere && { evidence: finding.evidence };
  return [...groupBy(unfolded(finding), ({ about }) => about)].reduce((written, [about, places]) => {
    const paths = [...new Set(places.map(({ path }) => path))];
    const path = paths.length > 1 ? paths : paths[0];
    return appendJson(written, LIST, { check, ...(!habit && { path }), about, ...line, reason: maskText(reason) });
  }, source);
}
