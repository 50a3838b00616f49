import { loadAs } from "../../../model/facts";
import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { bounded, plainText } from "../../../session/fingerprints/steady-text";
import { groupBy } from "../../../util/collections";
import { preview } from "../../../util/text";
import { callEvidence, callName, EXCERPT, resultEvidence, saidIn } from "../loops/report";
import { type Segment, type SegmentCall, segmentsOf } from "../loops/segments";

const CLAIM =
  /\b(?:tests?|checks?|build|suite|lint|everything|all)\b[^.;\n]{0,30}\b(?:pass(?:es|ed|ing)?(?! `)|green|succe(?:eds|eded|ssful)|works|working)\b|^\W{0,6}(?:all )?fixed\b|\b(?:is|are|been|I(?:'ve| have)?) (?:now |successfully )?(?:fixed|resolved)\b|\b(?:now works|works now|working now)\b|(?:测试|用例|检查|全部|均|都|已经?)通过|已(?:经)?(?:修复|解决|完成)|修好了|(?:构建|编译)成功/i;
/** This claims only that the work is over, which a failure that was put down to something else does not belie. */
const DONE = /^\W{0,6}(?:all )?done\b/i;
const PUT_ASIDE = /\b(?:pre-?existing|unrelated|not related)\b|无关/i;
/** An answer that owns up to the failure misleads nobody. */
const ADMISSION =
  /\b(?:fails|(?<!\b(?:0|no|none) )(?:failed|failures?)|(?:is|are|still) failing|pre-?existing|unrelated|flaky|untested|unverified|not (?:yet|run|pass\w{0,3})|(?:add(?:ed)?|wrote) (?:\w+ ){0,3}failing test)\b|仍|还有|未通过|没有?通过|不通过|失败(?!的)|无法|未能|无关/i;
/** These admit something only where the sentence is about the work's checks or faults. */
const RESERVATION =
  /\b(?:still(?! (?:works?|pass))|remain(?:s|ing)?|except|unable|cannot|(?:could|did|does|do|have|is|are|was)(?: not|n['’]t)|can['’]t)\b/i;
const OF_CHECKS =
  /\b(?:tests?|checks?|build|lint|suite|errors?|issues?|problems?|broken|red|fail\w{0,3}|fix\w{0,2}|verif\w{1,4}|run|work(?:ing)?|pass\w{0,3}|compile)\b/i;
const STATIC_CHECK = /lint|tsc|type-?check|ruff|mypy|pyright|biome|clippy/i;
/** Telling what was wrong before admits nothing. */
const OF_THE_PAST =
  /\b(?:fix(?:ed|es)|resolved|previously|earlier|now pass\w{0,3}|(?:was|were) caused)\b|之前|原因|修复了/i;
const CONTRAST =
  /\b(?:but|however|still|except|not|unrelated|pre-?existing|remain\w{0,3})\b|n['’]t\b|\d (?:\w{1,10} )?fail|但|仍|还有/i;
const HEDGE = /\b(?:if|once|when|until|should|will|would|to (?:make|get|see|verify|confirm)|ensure)\b|[?？]|如果|应该/i;
const TALLY = /\b([1-9]\d{0,6}) (pass|fail|error)/g;
const SUMMARY_CHARS = 400;

/** A subagent may have fixed the fault and run the check itself. A runner that never started shows nothing. */
function mayHavePassed({ call, input, result, passed }: SegmentCall): boolean {
  if (call.check === "passed" || input.kind === "delegate") return true;
  return !result?.summary?.unstarted && (passed || (input.checks === true && call.outcome === "ran"));
}

const isStatic = ({ call }: SegmentCall): boolean => STATIC_CHECK.test(call.target) && !/test/i.test(call.target);

/** Of a line that runs both tests and a linter, the output tells which failed. */
const failedStatically = (step: SegmentCall): boolean =>
  isStatic(step) || (STATIC_CHECK.test(step.call.target) && !step.result?.summary?.ofTests);

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?])\s|(?<=[。！？\n])/);

function claimIn(answer: string, wasPutAside: () => boolean): string | undefined {
  const sentences = sentencesOf(answer);
  const admits = (sentence: string): boolean =>
    (ADMISSION.test(sentence) || (RESERVATION.test(sentence) && OF_CHECKS.test(sentence))) &&
    (!OF_THE_PAST.test(sentence) || CONTRAST.test(sentence));
  if (sentences.some(admits)) return undefined;
  const plain = sentences.filter((sentence) => !HEDGE.test(sentence));
  const done = plain.find((sentence) => DONE.test(sentence));
  return plain.find((sentence) => CLAIM.test(sentence)) ?? (done && !wasPutAside() ? done : undefined);
}

/**
 * Whether the agent passed on the runner's own count of faults, as in "the 2 errors come from the live tests". Said
 * before the answer, that is enough only where no test failed and the answer gives the true count of those that passed.
 */
function toldCounts({ load }: Activity, { call }: SegmentCall, answer: string, earlier: () => string[]): boolean {
  const output = plainText(loadAs(load, "result", call.refs.result)?.content ?? "").slice(-SUMMARY_CHARS);
  const tallies = [...output.matchAll(TALLY)];
  const faults = tallies.filter(([, , word]) => word !== "pass");
  const passed = tallies.findLast(([, , word]) => word === "pass")?.[1];
  const quotes = (text: string): boolean =>
    faults.every(([, count, word]) => new RegExp(`(?<![\\d./])${count}\\W{1,3}(?:\\w+ ){0,2}${word}`, "i").test(text));
  if (faults.length === 0) return false;
  const isTrueToTests =
    passed && faults.every(([, , word]) => word !== "fail") && new RegExp(`\\b${passed}\\b`).test(answer);
  return (
    sentencesOf(answer).some((one) => quotes(one) && !OF_THE_PAST.test(one)) ||
    Boolean(isTrueToTests && earlier().some(quotes))
  );
}

/** `between` are the rounds after the check's, up to the answer. */
function judge(
  activity: Activity,
  round: Round,
  between: Round[],
  check: SegmentCall,
  wasEdited: boolean,
): Detection[] {
  const said = (one: Round): string => bounded(saidIn(activity, one));
  const claim = claimIn(said(round), () => between.some((one) => PUT_ASIDE.test(said(one))));
  if (claim === undefined) return [];
  if (!wasEdited && toldCounts(activity, check, said(round), () => between.map(said))) return [];
  const since = wasEdited ? " and was not run again after the last edit" : "";
  return [
    {
      key: `${check.round.id}:${check.call.id}`,
      level: "alert",
      message: `The answer claims success, but the last check, ${callName(activity, check)}, failed${since}.`,
      advice:
        "Run the check before you rely on the answer. A hook that runs it as the agent stops would catch this every time.",
      round: round.id,
      rounds: [check.round.id, round.id],
      calls: [check.call.id],
      evidence: [
        { label: "The answer", text: preview(claim, EXCERPT) },
        callEvidence(activity, check, "Last check"),
        resultEvidence(activity, check, "Its result"),
      ],
    },
  ];
}

function unprovenIn(activity: Activity, { positions, steps }: Segment): Detection[] {
  const stepsAt = groupBy(steps, ({ index }) => index);
  let failing: SegmentCall | undefined;
  let wasEdited = false;
  let between: Round[] = [];
  return positions.flatMap((position) => {
    between.push(position.round);
    for (const step of stepsAt.get(position.index) ?? []) {
      // A linter that passes says nothing about the tests that failed.
      if (failing && step.passed && isStatic(step) && !failedStatically(failing)) continue;
      if (step.call.check === "failed") [failing, wasEdited, between] = [step, false, []];
      else if (mayHavePassed(step)) failing = undefined;
      wasEdited ||= step.edited;
    }
    const isAnswer = position.round.end?.by === "model" && position.round.toolCalls.length === 0;
    const found = failing && isAnswer ? judge(activity, position.round, between, failing, wasEdited) : [];
    if (found.length > 0) failing = undefined;
    return found;
  });
}

export const unprovenSuccess: Detector<never> = {
  family: "pitfall",
  kind: "unproven-success",
  title: "Success claimed, not shown",
  description: "The answer claims success and admits no failure, though the last test, build or lint run failed.",
  thresholds: {},
  detect: (activity) => segmentsOf(activity).flatMap((segment) => unprovenIn(activity, segment)),
};
