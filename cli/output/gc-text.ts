import {
  arithmeticOf,
  basisOf,
  headlineOf,
  placeOf,
  type Report,
  type ReportedFinding,
} from "../../core/analysis/health/report";
import type { Severity } from "../../core/model/health";
import { groupBy } from "../../core/util/collections";
import { formatDate, plural } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";

const STYLES: Record<Severity, Style> = { error: "red", warning: "yellow", info: "cyan" };
/** Of each check, unless all are asked for. */
const SHOWN: Record<Severity, number> = { error: 10, warning: 10, info: 3 };

const line = (text: string): string => harmless(preview(text, 500));

function findingLines(finding: ReportedFinding): string[] {
  const { severity, check, id, status, message, evidence, fix, snippet } = finding;
  const tags = [check, id, status === "new" && "new"].filter(Boolean).join(" · ");
  return [
    `${paint(STYLES[severity], severity)} ${paint("bold", line(placeOf(finding)))}  ${paint("dim", tags)}`,
    `  ${line(message)}`,
    ...(evidence.trim() ? [paint("dim", `  │ ${line(evidence)}`)] : []),
    `  ${paint("green", "Fix:")} ${line(fix)}`,
    ...(snippet ? harmless(snippet).split("\n") : []).map((text) => `       ${text}`),
    "",
  ];
}

export function reportLines(report: Report, all: boolean): string[] {
  const { findings, mended, ignored, score, comparedWith = 0, trend } = report;
  const groups = [...groupBy(findings, ({ severity, check }) => `${severity} ${check}`).values()];
  const shown = groups.flatMap((own) => own.filter(({ severity }, index) => all || index < SHOWN[severity]));
  const repairs = findings.filter(({ repair }) => repair).length;
  const change = trend.changes.at(-1);
  const notes = [
    ...score.deductions.map((one) => `${`−${one.points}`.padStart(5)}  ${one.check}: ${arithmeticOf(one)}`),
    basisOf(report),
    change &&
      line(
        `Last change: ${change.title}${change.commit ? ` in ${change.commit.slice(0, 7)}` : ""}, ${formatDate(change.at)}.`,
      ),
    shown.length < findings.length && `${findings.length - shown.length} more like those above: use --all.`,
    !all && ignored.length > 0 && `${plural(ignored.length, "finding")} ignored: use --all.`,
    repairs > 0 && `--fix can mend ${repairs}, and shows the change first.`,
  ];
  return [
    ...shown.flatMap(findingLines),
    ...(all ? ignored : []).map((one) => paint("dim", line(`ignored ${placeOf(one)} ${one.check}: ${one.reason}`))),
    ...(mended.length > 0 ? [paint("green", `Mended since ${formatDate(comparedWith)}:`)] : []),
    ...mended.map((one) => `  ${line(`${placeOf(one)} ${one.check}: ${one.about}`)}`),
    ...(mended.length > 0 || (all && ignored.length > 0) ? [""] : []),
    paint("bold", `${headlineOf(report)} Score ${score.value} of 100.`),
    ...notes.flatMap((note) => (note ? paint("dim", note) : [])),
  ];
}
