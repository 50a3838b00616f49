import { draftChange, scanAndKeep } from "../../collector/actions/health";
import type { CheckedFiles } from "../../collector/actions/health/check-files";
import { draftIgnore } from "../../collector/actions/health/edits";
import type { FileEdit } from "../../core/analysis/health/edits";
import { toMarkdown } from "../../core/analysis/health/formats/markdown";
import { briefsOf } from "../../core/analysis/health/formats/prompt";
import { toSarif } from "../../core/analysis/health/formats/sarif";
import { unfolded } from "../../core/analysis/health/repeats";
import { placeOf, type Report } from "../../core/analysis/health/report";
import { type Finding, type Scan, SEVERITIES, type Severity } from "../../core/model/health";
import { maskReport } from "../../core/util/secrets/masker";
import { errorMessage } from "../../core/util/text";
import type { Store } from "../../db/store/connection";
import { version } from "../../package.json";
import { onlyMatch, openCaughtUp } from "../input/reading";
import { reportLines } from "../output/gc-text";
import { installCommand, offer } from "../output/offer";
import { harmless, print, printJson, tell, UsageError } from "../output/terminal";

interface Options {
  format: "text" | "json" | "markdown" | "sarif" | "prompt";
  failOn: Severity | "never";
  days?: number;
  all?: boolean;
  fix?: boolean;
  ignore?: string;
  reason?: string;
  installCommand?: "project" | "user";
  yes?: boolean;
}

/** The files can be checked where no data can be kept, as on a build server. */
async function storeIfAny(): Promise<Store | undefined> {
  try {
    return await openCaughtUp();
  } catch (error) {
    tell(`Only the files are checked. ${errorMessage(error)}`);
    return undefined;
  }
}

/** One place of a finding that has several, named as `PATH:LINE` or, after the first, by its own id. */
function placeNamed(name: string, findings: Finding[]): Finding | undefined {
  const places = findings.flatMap(unfolded).filter((place) => placeOf(place) === name && place.line !== undefined);
  if (places.length > 1) throw new Error(`${name} has several findings. Name one by its id.`);
  return places[0] ?? findings.flatMap(({ also = [] }) => also).find(({ id }) => id === name);
}

function editsFor(project: string, { findings }: Scan, { fix, ignore, reason }: Options): FileEdit[] {
  if (ignore === undefined && !fix) return [];
  const place = ignore === undefined ? undefined : placeNamed(ignore, findings);
  if (place) return [draftIgnore(project, place, reason ?? "", !place.habit)];
  const starting = (prefix: string): string[] => findings.flatMap(({ id }) => (id.startsWith(prefix) ? id : []));
  const ignored = ignore === undefined ? undefined : onlyMatch("finding", ignore, starting, "reins gc lists them.");
  const { edits, refused } = draftChange(
    project,
    ignored ? findings.filter(({ id }) => id === ignored) : findings,
    reason,
  );
  for (const why of refused) tell(`Not fixed: ${why}`);
  if (edits.length === 0 && refused.length === 0) tell("No finding has a mechanical repair.");
  return edits;
}

export async function gc(project: string, options: Options, ahead?: Promise<CheckedFiles | undefined>): Promise<void> {
  const { format, failOn, days, all = false, ignore, reason } = options;
  if ((ignore === undefined) !== !reason?.trim()) throw new UsageError("Give --ignore and --reason together.");
  if (options.installCommand) return installCommand("gc", project, options.installCommand, options);

  const store = await storeIfAny();
  const scanned = (checked?: CheckedFiles): Report => {
    const { report, unkept } = scanAndKeep(project, store, days, checked);
    if (unkept) tell(`This scan is not kept: ${unkept}`);
    // A report also quotes earlier scans, and the reasons in the project's own file.
    return maskReport(report);
  };
  const first = scanned(await ahead);
  const edits = editsFor(project, first, options);
  const report = edits.length > 0 && (await offer(edits, options)) ? scanned() : first;

  if (format === "json") printJson(report);
  else if (format === "sarif") printJson(toSarif(report, version));
  else if (format === "markdown") print(toMarkdown(report).map(harmless));
  else if (format === "prompt") print([...toMarkdown(report), ...briefsOf(report.findings)].map(harmless));
  else if (edits.length === 0 || report !== first) print(reportLines(report, all));
  for (const gap of report.gaps) tell(gap);
  const failing = failOn === "never" ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  if (report.findings.some(({ severity }) => failing.includes(severity))) process.exitCode = 1;
}
