import { CHECKS } from "../../core/analysis/health/checks";

const SECTIONS = { files: "From files", sessions: "From recorded sessions" };

/** The text of docs/checks.md. */
export function checksReference(): string {
  const sections = Object.entries(SECTIONS).flatMap(([reads, heading]) => [
    `## ${heading}`,
    ...CHECKS.filter((check) => check.reads === reads).map(({ name, description }) => `### ${name}\n\n${description}`),
  ]);
  const intro =
    "What [`reins gc`](health.md) looks for. This page is made from the checks themselves: `npm test -- checks-page -u` writes it.";
  return `${["# Health checks", intro, ...sections].join("\n\n")}\n`;
}
