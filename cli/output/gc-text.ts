import { repairsOf } from "../../core/analysis/health/repeats";
import {
  arithmeticOf,
  basisOf,
  headlineOf,
  placeOf,
  type Report,
  type ReportedFinding,
} from "../../core/analysis/health/report";
import {
  causeSentence,
  countsOf,
  isFromHistory,
  leadOf,
  otherPlacesOf,
  progressOfFinding,
  uncheckedSentences,
} from "../../core/analysis/health/wording";
import { isDraftable } from "../../core/analysis/lessons/learn/lesson";
import type { Finding, Severity } from "../../core/model/health";
import { groupBy } from "../../core/util/collections";
import { formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";
import { wasteLines } from "./waste-text";

const STYLES: Record<Severity, Style> = { error: "red", warning: "yellow", info: "cyan" };
/** Of each check, unless all are asked for. */
const SHOWN: Record<Severity, number> = { error: 10, warning: 10, info: 3 };
const EXAMPLE_LENGTH = 120;

const line = (text: string): string => harmless(preview(text, 500));

function labelled(label: string, text: string | undefined, style: Style = "bold"): string[] {
  return text ? [`  ${paint(style, `${label}:`)} ${line(text)}`] : [];
}

function findingLines(finding: ReportedFinding, all: boolean): string[] {
  const { severity, check, id, status, message, evidence, fix, snippet, cause, wayOut, examples = [] } = finding;
  const tags = [check, id, status === "new" && "new"].filter(Boolean).join(" · ");
  const place = finding.path === "." ? "" : ` ${paint("bold", line(placeOf(finding)))}`;
  const quoted = (text = ""): string[] => (text.trim() ? [paint("dim", `  │ ${line(text)}`)] : []);
  return [
    `${paint(STYLES[severity], severity)}${place}  ${paint("dim", tags)}`,
    `  ${line(message)}`,
    ...quoted(evidence),
    ...(all ? otherPlacesOf(finding, all) : [otherPlacesOf(finding).join(", ")]).flatMap((at) =>
      labelled("Also at", at),
    ),
    ...labelled("So far", countsOf(finding).join(" · ")),
    ...labelled("Cause", causeSentence(finding)),
    ...quoted(cause?.text),
    ...labelled("Way out", wayOut),
    ...labelled("Progress", progressOfFinding(finding)),
    ...labelled("Fix", fix, "green"),
    ...(snippet ? harmless(snippet).split("\n") : []).map((text) => `       ${text}`),
    ...examples.map(({ session, round, text }) =>
      paint("dim", `  ${line(`Session ${shortId(session)}, round ${round}: ${preview(text, EXAMPLE_LENGTH)}`)}`),
    ),
    "",
  ];
}

function fixedLine(finding: Finding): string {
  const progress = progressOfFinding(finding);
  return `  ${line(progress ? `${finding.message} ${progress}` : `${placeOf(finding)} ${finding.check}: ${finding.about}`)}`;
}

export function reportLines(report: Report, all: boolean): string[] {
  const { findings, mended, ignored, unchecked, score, trend } = report;
  const lead = leadOf(report);
  const groups = [...groupBy(findings, ({ severity, check }) => `${severity} ${check}`).values()];
  const shown = groups.flatMap((own) => own.filter(({ severity }, index) => all || index < SHOWN[severity]));
  const repairs = findings.filter((finding) => repairsOf(finding).length > 0).length;
  const change = trend.changes.at(-1);
  const notes = [
    ...score.deductions.map((one) => `${`−${one.points}`.padStart(5)}  ${one.check}: ${arithmeticOf(one)}`),
    basisOf(report),
    ...uncheckedSentences(unchecked).map((sentence) => `Not checked: ${sentence}`),
    change &&
      line(
        `Last change: ${change.title}${change.commit ? ` in ${change.commit.slice(0, 7)}` : ""}, ${formatDate(change.at)}.${change.after.loops ? "" : " No session has run with it yet."}`,
      ),
    shown.length < findings.length && `${findings.length - shown.length} more like those above: use --all.`,
    !all && ignored.length > 0 && `${plural(ignored.length, "finding")} ignored: use --all.`,
    repairs > 0 && `--fix can repair ${repairs}, and shows the change first.`,
    findings.some(isDraftable) && "reins learn ID drafts a finding's fix, and shows the change first.",
    findings.some(isFromHistory) && "reins learn ID --prompt prints a brief for your agent.",
  ];
  return [
    ...(lead ? [paint("bold", lead), ""] : []),
    ...shown.flatMap((finding) => findingLines(finding, all)),
    ...(all ? ignored : []).map((one) => paint("dim", line(`ignored ${placeOf(one)} ${one.check}: ${one.reason}`))),
    ...wasteLines(report.waste),
    ...(mended.length > 0 ? [paint("green", "Fixed:")] : []),
    ...mended.map(fixedLine),
    ...(mended.length > 0 || (all && ignored.length > 0) ? [""] : []),
    paint("bold", `${headlineOf(report)} Score ${score.value} of 100.`),
    ...notes.flatMap((note) => (note ? paint("dim", note) : [])),
  ];
}
