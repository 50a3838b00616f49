// What a result says, in a few bytes. Many tools report a failure only in their text, so the wording is read too.

import type { ResultFingerprint, RunSummary } from "../../model/fingerprints";
import { digest } from "../../util/digest";
import { jobStateIn } from "./background";
import { commitLinesIn } from "./commits";
import { pullAddressIn } from "./pulls";
import { plainText, steadyFailure, steadyText } from "./steady-text";
import { summarise, summaryLines } from "./summary";

const MAX_GIST = 240;
const OPENING = 300;

/** Tests that pass may log such lines too, so they count only where there is no summary. */
const CRASH =
  /^[ \t]{0,8}(?:Traceback \(most recent|panic: |error(?:\[\w{1,8}\])?: |[\w.]{1,80}(?:Error|Exception): )/gm;
const BAD_EXIT = /^\[?(?:(?:command|process) (?:finished|exited|failed) with )?(?:exit )?(?:code|status):? -?[1-9]/im;
const ECHOED_EXIT = /(?:^|\n)(?:[^\d\n]{0,30}(?:exit|code|status|rc)[^\d\n]{0,12})?(\d{1,3})\W{0,6}(?:\n<.{0,60}>)?$/i;
const EXIT_LINE = /^(?:exit code:? \d{1,3}|\(.{0,40}no (?:output|content)\))$/gim;
// A word within a path or a name is not wording.
const ERROR_WORDING =
  /\b(?:error|failure|fatal|exception)\b ?[:!]|"error": ?["{]|(?<![\w/\\.-])(?:failed|cannot|can't|could not|couldn't|did not|does not exist|unable to|invalid|no such|not found|timed out|refused)(?![\w/\\-]|\.\w)|错误|失败|无法|不存在|找不到/i;
const REFUSAL =
  /(?<![\w/\\.-])(?:denied|not (?:allowed|permitted)|blocked by|(?:was|is) blocked|forbidden|requires approval)(?![\w/\\-]|\.\w)|被拒绝|没有权限|权限不足|不允许/i;
const ERROR_LINE = /^[ \t]{0,8}(?:[\w.]{0,80}(?:Error|Exception)|error|ERROR|fatal): .{8,}/gm;
const PENDING =
  /\b(?:pending|queued|in[ _-]progress|not (?:yet )?ready|not (?:finished|done) yet|no new output|(?:still|is) (?:running|building|starting|processing))\b|\b(?:status|state)\W{1,6}(?:running|building|starting|processing|waiting)|^waiting\b|^(?:running|building|starting|processing)\W{0,4}$|运行中|进行中|处理中|排队|等待/im;
export const CUT_NOTICE =
  /^[ \t.…]{0,8}[[(<]?(?:\.{3} ?)?(?:\d{1,9} (?:more )?(?:lines|characters|chars|bytes|tokens) (?:truncated|omitted)|(?:warning: )?(?:output|response|results?|observation|content) (?:(?:was|is|are) )?(?:truncated|clipped|too large)|truncated(?: output|\]| \d)|输出(?:已被?|被)截断).{0,200}|<response clipped>/im;
const CUT_IN_OPENING = /\b(?:response|output), (?:we|so we|which was) truncated\b/i;

/** Where a tool says how it went: its first lines, unless they are the numbered lines of a file. */
function openingOf(text: string): string {
  const lines = text.slice(0, OPENING).split("\n", 3);
  const numbered = lines.findIndex((line) => /(?:^|: ) {0,8}(?:Line )?\d{1,7}[\t→:](?!\d)/.test(line));
  return (numbered < 0 ? lines : lines.slice(0, numbered)).join("\n");
}

function verdictOf(text: string, summary: RunSummary, opensWithError: boolean): ResultFingerprint["verdict"] {
  if (summary.failed) return "failed";
  if (summary.passed || summary.finished) return "passed";
  if (summary.crashed) return "failed";
  return opensWithError || BAD_EXIT.test(text.slice(-OPENING)) ? "error" : undefined;
}

function gistOf(failure: string): string | undefined {
  if (failure.length <= MAX_GIST) return failure;
  const [only, second] = new Set(failure.match(ERROR_LINE));
  return second === undefined ? only?.trim().slice(0, MAX_GIST) : undefined;
}

function echoedExitIn(text: string): ResultFingerprint["echoedExit"] {
  const [first, last] = [text.slice(0, OPENING).split("\n", 1).join(), text.slice(-OPENING)]
    .map((part) => part.match(ECHOED_EXIT)?.[1])
    .map((code) => (code === undefined ? undefined : Number(code)));
  return (first ?? last) === undefined ? undefined : { first, last };
}

export function fingerprintResult(content: string, isError: boolean): ResultFingerprint {
  const text = plainText(content);
  const opening = openingOf(text);
  const opensWithError = [ERROR_WORDING, REFUSAL, BAD_EXIT].some((wording) => wording.test(opening));
  const summary = summarise(text, summaryLines(text), [...text.matchAll(CRASH)].at(-1)?.index ?? -1);
  const verdict = verdictOf(text, summary, opensWithError);
  const isFailure = isError || verdict === "failed" || verdict === "error";
  const steady = isFailure ? steadyFailure(text) : steadyText(text);
  const blank = text.length < OPENING && text.replace(EXIT_LINE, "").trim() === "";
  return {
    digest: digest(steady),
    verdict,
    summary: Object.values(summary).some(Boolean) ? summary : undefined,
    lines: text.split("\n").length,
    echoedExit: echoedExitIn(text),
    lastLine: digest(text.slice(text.lastIndexOf("\n") + 1).trim()),
    ...jobStateIn(text),
    commits: commitLinesIn(content),
    pull: pullAddressIn(text),
    opensWithError: opensWithError || undefined,
    gist: isFailure && !blank ? gistOf(steady) : undefined,
    blank: blank || undefined,
    refused: (verdict === "error" && REFUSAL.test(opening)) || undefined,
    pending:
      (verdict !== "failed" && !(isError && ERROR_WORDING.test(opening)) && PENDING.test(text.slice(0, OPENING))) ||
      undefined,
    cut: CUT_NOTICE.test(text) || CUT_IN_OPENING.test(opening) || undefined,
  };
}

/** The part of a result that is most worth quoting: from its first report of a failure on. */
export function tellingPart(content: string): string {
  const text = plainText(content);
  const reported = summaryLines(text).find(({ sign }) => sign === "fault" || sign === "failed")?.at;
  const start =
    reported ?? [CRASH, ERROR_WORDING, /\berror\b/i].map((sign) => text.search(sign)).find((at) => at >= 0) ?? 0;
  const told = text.slice(text.lastIndexOf("\n", start) + 1);
  return told.startsWith("Traceback") ? (told.match(ERROR_LINE)?.at(-1) ?? told) : told;
}
