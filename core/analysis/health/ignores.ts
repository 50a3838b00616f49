// The findings that a project has put aside, each with its reason.

import { findNodeAtLocation, getNodeValue } from "jsonc-parser";
import picomatch from "picomatch";
import type { Finding, Scan } from "../../model/health";
import { appendJson } from "../../util/file-edits";
import { object, text } from "../../util/json";
import { jsonTree } from "../../util/json-file";
import { lineAt } from "../../util/markdown-file";
import { fitsMasked } from "../../util/masked-text";
import { maskText } from "../../util/secrets/masker";

/** In the project's folder, to be committed. */
export const PROJECT_CONFIG = "reins.json";
const LIST = ["gc", "ignore"];

interface Ignore {
  check: string;
  /** A path or a glob. */
  path?: string;
  about?: string;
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
    return { check, reason, path: text(entry.path), about: text(entry.about) };
  });
}

function covers({ check, path, about }: Ignore, finding: Finding): boolean {
  // One from history is the same finding when the line at its cause moves to another file, or goes.
  const isAnywhere = !path || (about && finding.habit);
  return (
    check === finding.check &&
    Boolean(isAnywhere || path === finding.path || picomatch.isMatch(finding.path, path, { dot: true })) &&
    (!about || fitsMasked(about, finding.about) || fitsMasked(finding.about, about))
  );
}

export function withoutIgnored(scan: Scan, ignores: Ignore[]): Scan {
  const sorted = scan.findings.map((finding) => ({ finding, by: ignores.find((entry) => covers(entry, finding)) }));
  return {
    ...scan,
    findings: sorted.flatMap(({ finding, by }) => (by ? [] : finding)),
    ignored: sorted.flatMap(({ finding, by }) => (by ? { ...finding, reason: by.reason } : [])),
    fixed: scan.fixed?.filter((finding) => !ignores.some((entry) => covers(entry, finding))),
  };
}

export function withIgnore(source: string, { check, path, about, habit }: Finding, reason: string): string {
  return appendJson(source, LIST, { check, ...(!habit && { path }), about, reason: maskText(reason) });
}
