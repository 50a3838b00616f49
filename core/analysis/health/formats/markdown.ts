import { SEVERITIES } from "../../../model/health";
import { formatDate } from "../../../util/format";
import { arithmeticOf, basisOf, headlineOf, placeOf, type Report, type ReportedFinding } from "../report";

const HEADINGS = { error: "Errors", warning: "Warnings", info: "Suggestions" };

/** What a project's files say must not become markup, or a mention, in a pull request. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|~&@#!$]/g, "\\$&");
}

function fence(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

function code(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const padding = line.includes("`") ? " " : "";
  return fence(line, 1) + padding + line + padding + fence(line, 1);
}

function itemOf(finding: ReportedFinding): string[] {
  const { check, id, status, message, evidence, fix, snippet } = finding;
  const block = snippet ? ["", fence(snippet, 3), ...snippet.split(/\r\n?|\n/), fence(snippet, 3)] : [];
  return [
    `- ${code(placeOf(finding))} ${plain(message)} (${[check, id, status === "new" && "**new**"].filter(Boolean).join(", ")})`,
    ...(evidence.trim() ? [`  - Evidence: ${code(evidence)}`] : []),
    `  - Fix: ${plain(fix)}`,
    ...block.map((line) => line && `    ${line}`),
  ];
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `## ${heading}`, "", ...lines] : [];
}

export function toMarkdown(report: Report): string[] {
  const { findings, mended, ignored, score, gaps, comparedWith = 0 } = report;
  return [
    `# Harness health: ${score.value} of 100`,
    "",
    [headlineOf(report), basisOf(report), ...gaps.map(plain)].join(" "),
    ...SEVERITIES.flatMap((severity) =>
      section(HEADINGS[severity], findings.filter((finding) => finding.severity === severity).flatMap(itemOf)),
    ),
    ...section(
      `Mended since ${formatDate(comparedWith)}`,
      mended.map((finding) => `- ${code(placeOf(finding))} ${plain(finding.message)}`),
    ),
    ...section(
      "Ignored",
      ignored.map((finding) => `- ${code(placeOf(finding))} ${finding.check}: ${plain(finding.reason)}`),
    ),
    ...section(
      "Score",
      score.deductions.map((deduction) => `- −${deduction.points} ${deduction.check}: ${arithmeticOf(deduction)}`),
    ),
  ];
}
