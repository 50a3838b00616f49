import { SEVERITIES } from "../../../model/health";
import { shortId } from "../../../util/format";
import { arithmeticOf, basisOf, headlineOf, placeOf, type Report, type ReportedFinding } from "../report";
import { causeSentence, countsOf, leadOf, otherPlacesOf, progressOfFinding, uncheckedSentences } from "../wording";
import { code, fence, prose, section, subItem } from "./markup";
import { wasteSection } from "./waste-table";

const HEADINGS = { error: "Errors", warning: "Warnings", info: "Suggestions" };

const placed = (finding: ReportedFinding): string => (finding.path === "." ? "" : `${code(placeOf(finding))} `);

function itemOf(finding: ReportedFinding): string[] {
  const { check, id, status, message, evidence, fix, snippet, cause, wayOut = "", examples = [] } = finding;
  const block = snippet ? ["", fence(snippet, 3), ...snippet.split(/\r\n?|\n/), fence(snippet, 3)] : [];
  return [
    `- ${placed(finding)}${prose(message)} (${[check, id, status === "new" && "**new**"].filter(Boolean).join(", ")})`,
    ...subItem("Evidence", code(evidence)),
    ...subItem(
      "Also at",
      otherPlacesOf(finding, true)
        .map((place) => code(place))
        .join(", "),
    ),
    ...subItem("So far", prose(countsOf(finding).join(", "))),
    ...subItem("Cause", cause && `${prose(causeSentence(finding) ?? "")} ${code(cause.text)}`),
    ...subItem("Way out", prose(wayOut)),
    ...subItem("Progress", progressOfFinding(finding)),
    ...examples.flatMap(({ session, round, text }) =>
      subItem(`Session ${code(shortId(session))}, round ${code(round)}`, code(text)),
    ),
    ...subItem("Fix", prose(fix)),
    ...block.map((line) => line && `    ${line}`),
  ];
}

export function toMarkdown(report: Report): string[] {
  const { findings, mended, ignored, score, gaps, unchecked } = report;
  return [
    `# Harness health: ${score.value} of 100`,
    "",
    prose([leadOf(report) ?? "", headlineOf(report), basisOf(report), ...gaps].join(" ")),
    ...SEVERITIES.flatMap((severity) =>
      section(HEADINGS[severity], findings.filter((finding) => finding.severity === severity).flatMap(itemOf)),
    ),
    ...wasteSection(report.waste),
    ...section(
      "Fixed",
      mended.map((finding) => `- ${placed(finding)}${prose(`${finding.message} ${progressOfFinding(finding) ?? ""}`)}`),
    ),
    ...section(
      "Ignored",
      ignored.map((finding) => `- ${code(placeOf(finding))} ${finding.check}: ${prose(finding.reason)}`),
    ),
    ...section(
      "Not checked",
      uncheckedSentences(unchecked).map((sentence) => `- ${prose(sentence)}`),
    ),
    ...section(
      "Score",
      score.deductions.map((deduction) => `- −${deduction.points} ${deduction.check}: ${arithmeticOf(deduction)}`),
    ),
  ];
}
