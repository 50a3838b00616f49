// What the output of a test, build or lint run says of how it went.

import type { RunSummary } from "../../model/fingerprints";
import { RUNNERS, type Runner } from "./runners";

type Sign = keyof Runner;

/** Where several fit a line, the first counts. */
const SIGNS: Sign[] = ["unstarted", "stopped", "failed", "exited", "passed", "finished", "fault"];

/** What Turborepo, pnpm, Bun, concurrently, Maven, Compose and BuildKit put before each line. */
const PREFIX =
  /[@\w./-]{1,80}[: ](?:[\w-]{1,30}:)?(?:test|spec|e2e|lint|build|type|check|verify|format|compile)[\w:-]{0,30}: |\[[\w:@/.-]{1,40}\] |[\w-]{1,40} +\| |#\d+ [\d.]+ /;

/** "Tests: 1 failed, 2 passed", "== 3 passed in 0.1s ==", "4 examples, 0 failures" and their like. */
const COUNT =
  /\d{1,7}(?:\/\d{1,7})? (?:(?:tests?|subtests?|expected|known) )?[a-z]{2,12}(?: occurred outside of examples)?/.source;
/** Playwright names the tests that failed just above the count of the others. */
const NOT_IN_LIST = /(?<! › .{0,200}\n {2})/.source;
const TALLY = new RegExp(
  `(?:=+ )?(?<label>[A-Za-z][A-Za-z ]{0,20}(?:: +| {2,}| \\| ))?(?=\\d)${NOT_IN_LIST}(?<counts>${COUNT}(?:(?:[,;]| \\|) ${COUNT}){0,8})(?<time> in [\\d.]+ ?s\\w*)?(?: \\(.{1,30}\\))?\\.?(?: =+)? *$`,
);
/** Labels that only a runner gives its counts. The first kind counts files, and so cannot say that all tests passed. */
const OF_FILES = /^Test (?:Suites|Files)\b/;
const OF_TESTS = /^(?:Tests|Errors)\b|^(?:ok|FAILED) \|/;

function patternOf(sign: Sign): string {
  const sources = Object.values(RUNNERS).flatMap((runner) => runner[sign]?.source ?? []);
  return `(?<${sign}>${sources.join("|")})`;
}

/** It gives no space back, or every pattern would be tried again for each. */
const INDENT = /(?:[^\S\n]{12}|[^\S\n]{0,11}(?![^\S\n]))/.source;
/** A numbered line quotes a file. */
const NOT_NUMBERED = /(?! {0,6}\d{1,6}→)/.source;
const LINE = new RegExp(
  `^${NOT_NUMBERED}(?<prefix>${INDENT}(?:${PREFIX.source})){0,3}?${INDENT}(?<own>(?:${SIGNS.map(patternOf).join("|")}|${TALLY.source}).{0,200})`,
  "gm",
);

function signOfTally({ label = "", counts = "", time }: Record<string, string | undefined>): Sign | undefined {
  const isOfExamples = /^\d+ (?:tests?|doctests?|examples?|runs|specs?|propert(?:y|ies)),.* \d+ failures?\b/.test(
    counts,
  );
  const [, some, all] = counts.match(/(\d+)\/(\d+) (?:tests? )?pass/) ?? [];
  if (some !== all) return "fault";
  const isRunners = isOfExamples || time !== undefined || OF_FILES.test(label) || OF_TESTS.test(label);
  if (/\b[1-9]\d* (?:tests? )?(?:fail(?:ed|ing|ures?)|errors?(?=$|,| occurred))\b/.test(counts))
    // Under any other label, it may count uploads as well as tests.
    return isRunners ? "failed" : label && !counts.includes("pass") ? undefined : "fault";
  if (isOfExamples) return /\b[1-9]/.test(counts) ? "passed" : "unstarted";
  if (OF_FILES.test(label) || !/\b[1-9]\d* (?:tests? )?pass(?:ed|ing)\b/.test(counts)) return undefined;
  return isRunners || /\b0 fail/.test(counts) ? "passed" : "finished";
}

export interface SummaryLine {
  sign: Sign;
  /** Where its line starts in the output. */
  at: number;
  text: string;
  /** It is of one package among several. */
  isOfPackage: boolean;
}

/** `text` is plain. */
export function summaryLines(text: string): SummaryLine[] {
  const lines: SummaryLine[] = [];
  // `matchAll` would copy this long pattern for each text.
  LINE.lastIndex = 0;
  for (let found = LINE.exec(text); found; found = LINE.exec(text)) {
    const { groups = {}, index } = found;
    const sign = SIGNS.find((name) => groups[name] !== undefined) ?? signOfTally(groups);
    if (sign)
      lines.push({ sign, at: index, text: groups.own ?? "", isOfPackage: groups.prefix?.endsWith(": ") ?? false });
  }
  return lines;
}

const isPass = ({ sign }: SummaryLine): boolean => sign === "passed" || sign === "finished";

const isFailedTest = ({ sign, text }: SummaryLine): boolean =>
  (sign === "failed" || sign === "fault") && /\bfail|^not ok/i.test(text);

/** The line that says most of a failure: the runner's summary, else a fault that none overrules, else its launcher's. */
export function failureIn(lines: SummaryLine[]): SummaryLine | undefined {
  const last = (sign: Sign): SummaryLine | undefined => lines.findLast((line) => line.sign === sign);
  const fault = last("fault");
  const stands = fault && fault.at > (lines.findLast(isPass)?.at ?? -1);
  const ranToNoEnd = lines.some(({ sign }) => sign === "unstarted" || sign === "stopped") && !lines.some(isPass);
  return last("failed") ?? (stands ? fault : ranToNoEnd ? undefined : last("exited"));
}

/** What a package manager prints of the script that it starts, and what a harness puts in the place of no output. */
const PREAMBLE = /^(?:[$>] .*|npm (?:warn|notice) .*|\(.{0,40}no (?:output|content)\)|<.{0,40}exit code 0>|\s*)$/i;
const MAX_PREAMBLE = 1000;

/** `crashAt` is where the last line that reads like a crash starts, or -1. */
export function summarise(text: string, lines: SummaryLine[], crashAt: number): RunSummary {
  const count = (sign: Sign): number | undefined => lines.filter((line) => line.sign === sign).length || undefined;
  const failure = failureIn(lines);
  const { at: passAt = -1, isOfPackage } = lines.findLast(isPass) ?? {};
  const isAfterPass = (sign: Sign): true | undefined =>
    lines.some((line) => line.sign === sign && line.at > passAt) || undefined;
  return {
    failed: failure && (isAfterPass("failed") || isAfterPass("exited") ? "finally" : "somewhere"),
    ofTests: (failure && lines.some(isFailedTest)) || undefined,
    overruled: (!failure && count("fault") !== undefined) || undefined,
    passed: count("passed"),
    finished: count("finished"),
    ofPackage: isOfPackage || undefined,
    unstarted: isAfterPass("unstarted"),
    stopped: isAfterPass("stopped"),
    crashed: crashAt > passAt || undefined,
    silent: (text.length < MAX_PREAMBLE && text.split("\n").every((line) => PREAMBLE.test(line))) || undefined,
  };
}

const PASS_COUNT_ABOVE = /\b(\d+ pass(?:ing)?|pass \d+)\b[^\n]{0,12}\n$/;
const MAX_ABOVE = 40;

/** The line on which a verdict rests. Counts that stand on lines of their own are given together. */
export function decidingLine(text: string, check: "passed" | "failed" | undefined): string | undefined {
  const lines = summaryLines(text);
  const unstarted = lines.findLast(({ sign, text }) => sign === "unstarted" && !/^(Exit code|Usage:)/i.test(text));
  const passed = lines.findLast(({ sign }) => sign === "passed") ?? lines.findLast(isPass);
  const line = check === "failed" ? failureIn(lines) : check === "passed" ? passed : unstarted;
  if (!line) return undefined;
  const above = text.slice(Math.max(0, line.at - MAX_ABOVE), line.at).match(PASS_COUNT_ABOVE)?.[1];
  return [above ?? [], line.text.split(/\s*\n\s*/)]
    .flat()
    .join(" · ")
    .replace(/^=+ | =+$| ─+$/g, "");
}
