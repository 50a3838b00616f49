import {
  countSessions,
  type Detection,
  fingerprint,
  type History,
  inSessions,
  recordedCheck,
  type Subject,
  seenIn,
  shownPath,
  tooFew,
} from "../../../model/interfaces/check";
import { compareText, maxBy, sum } from "../../../util/collections";
import { DAY_MS } from "../../../util/days";
import { plural } from "../../../util/format";
import { wholeWords } from "../../../util/text";
import { fullnessOf, likenessOf } from "../../../util/words";
import { HarnessEdits } from "../harness-edits";
import { startOfCommand } from "./corrections/deeds";
import { commonWords, examplesOf, type Group, groupsOf, MIN_SESSIONS, type Said } from "./corrections/groups";
import { type Standing, standingOf } from "./corrections/harness";
import { doing, habitOf, messageOf, silentExample } from "./corrections/phrases";

/** It belonged to one piece of work if so many sessions have passed since, over so many times as long as it lasted. */
const PASSED = { sessions: 10, times: 10 };

/** The sessions since it was last made, where those show that it has passed. */
function passedFor(remarks: Said[], { sessions, window }: History): number | undefined {
  const [first, last] = [remarks[0]?.at ?? 0, remarks.at(-1)?.at ?? 0];
  const since = countSessions(sessions.filter((use) => use.startedAt > last && use.remarks.changesFiles));
  return since >= PASSED.sessions && window.to - last > Math.max(DAY_MS, PASSED.times * (last - first))
    ? since
    : undefined;
}

/** It holds while more sessions come, which may widen a command or add words. */
function aboutOf({ habit, remarks }: Group): string {
  if (habit) return habit.kind === "command" ? startOfCommand(habit) : habit.name;
  const common = commonWords(remarks).sort(compareText);
  const uses = (word: string): number => remarks.filter(({ terms }) => terms.includes(word)).length;
  // Without its case and ending, a word that is a secret could not be masked.
  return `wording ${fingerprint(maxBy(common, (word) => uses(word) * fullnessOf(word)) ?? remarks[0]?.words)}`;
}

function harnessSentence({ naming, despite, isCause }: Standing, subject: Subject): string {
  if (subject.isAway) return "";
  if (!naming) return "No instruction speaks of it.";
  const line = `${shownPath(naming.file.path, subject)}:${naming.line}`;
  const text = `“${wholeWords(naming.text, 160)}”`;
  if (isCause) return `${line} asks for it: ${text}`;
  return despite > 0
    ? `${line} speaks of it, and was there in ${despite} of them: ${text}`
    : `${line} speaks of it: ${text}`;
}

function fixOf({ by, habit, instead }: Group, { despite, progress, isCause }: Standing): string {
  if (progress.state === "changed") return "Later sessions will show whether the change helps.";
  if (isCause) return "Correct that line, or remove it.";
  if (by === "stopped") {
    const mechanism = `Put \`${habit.name}\` under a deny or ask rule`;
    if (despite > 0) return `The instruction is not enough. ${mechanism}.`;
    return `${mechanism}, and say in the instructions ${instead ? `to ${doing(instead)} instead` : "what to do instead"}.`;
  }
  if (despite > 0)
    return "The instruction is not being followed. Say there exactly when it applies, or have a hook check it.";
  if (habit?.kind === "command") return "Have a hook run it, or say in the instructions when to.";
  return "Say it once, in the instructions.";
}

function detectionOf(group: Group, edits: HarnessEdits): Detection {
  const { subject, history } = edits;
  const { remarks, instead } = group;
  const common = commonWords(remarks);
  const [shown, sessions] = [examplesOf(remarks), countSessions(remarks)];
  const typical = maxBy(shown, ({ terms, objects }) => likenessOf(terms, common, fullnessOf) + Number(!!objects));
  const quote = typical?.text ?? "";
  const standing = standingOf(group, edits);
  const { naming, progress, isCause } = standing;
  const passed = passedFor(remarks, history);
  const evidence = [
    `It happened ${plural(remarks.length, "time")} ${inSessions(remarks, history)}${passed ? `, but in none of the last ${passed}` : ""}.`,
    harnessSentence(standing, subject),
  ];
  return {
    severity: passed ? "info" : "warning",
    path: naming?.file.path ?? subject.project,
    line: naming?.line,
    about: aboutOf(group),
    message: messageOf(group, quote, `in ${plural(sessions, "session")}`),
    evidence: evidence.join(" ").trim(),
    fix: fixOf(group, standing),
    seenIn: shown[0] && seenIn(shown[0]),
    sessions,
    times: remarks.length,
    rounds: sum(remarks, ({ rounds }) => rounds) || undefined,
    cost: sum(remarks, ({ cost }) => cost) || undefined,
    examples: shown.map((remark) => ({
      session: remark.use.session,
      round: remark.round,
      text: remark.text || silentExample(remark),
    })),
    cause: isCause && naming ? { text: naming.text } : undefined,
    wayOut: instead && `The agent went on to ${doing(instead)}.`,
    habit: habitOf(group, quote),
    progress,
  };
}

export const repeatedCorrection = recordedCheck(
  {
    name: "repeated-correction",
    title: "Repeated correction",
    description: `In ${MIN_SESSIONS} or more sessions, people refused, interrupted or undid the same thing, asked for the same thing by hand, or complained in similar words. A session's first prompt, answers to the agent's questions and plans, and requests to commit or push do not count.`,
    lacks: (_, { sessions }) => tooFew(MIN_SESSIONS, sessions),
  },
  (subject, history) => {
    const edits = new HarnessEdits(subject, history);
    return groupsOf(history.sessions).map((group) => detectionOf(group, edits));
  },
);
