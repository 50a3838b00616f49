// A run of short answers that dwell on one thing and call no tool, while the prompts between them bring nothing to take
// up. A sentence that is rewritten on request has the same shape, so some of the answers must also speak of what is next.

import type { Activity, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { isAutomatic, MAIN_THREAD } from "../../../model/session";
import { splitWhere } from "../../../util/collections";
import { preview } from "../../../util/text";
import { fullnessOf, wordsOf } from "../../../util/words";
import { QUESTION } from "./nudges";
import { EXCERPT, loopOver, saidIn } from "./report";

const SHOWN = 3;
const MAX_PROMPT_WORDS = 16;
const MAX_ANSWER_CHARS = 500;
/** "Write", "writing" and "written" agree in this many letters. */
const ROOT = 4;
/** Code, a list, a quotation or a question is something that the answer hands over. */
const HANDS_OVER = /```|^\s*(?:[-*>|]|\d+[.)]) |^\s*["“「`].*["”」`]\s*$|[?？]\s*$/m;

/** The speaker's own plan. */
const INTENT =
  /(?<!\p{L})(?:i(?:['’]ll| will| shall)|(?:i['’]m|i am) (?:going|about) to|let me(?! know)|ich werde|werde ich|je vais|voy a|vou)(?!\p{L})|我(?:将|会|来)|让我|겠습니다|게요/iu;
const AT_ONCE =
  /(?<!\p{L})(?:now|right away|jetzt|gleich|sofort|nun|maintenant|tout de suite|ahora|enseguida|agora|adesso|subito|teraz|сейчас)(?!\p{L})|现在|現在|马上|馬上|这就|立即|これから|今から|今すぐ|지금/iu;

interface Answer {
  round: Round;
  prompt: string;
}

/** Of the words that are long enough to say something, and the figures. */
function rootsOf(text: string): string[] {
  const words = wordsOf(text).filter((word) => fullnessOf(word) > 0.5);
  return [...new Set([...words.map((word) => word.slice(0, ROOT)), ...(text.match(/\d+/g) ?? [])])];
}

/** The position of the answer with which the run becomes a loop, or -1. */
function stallsAt(activity: Activity, run: Answer[], times: number): number {
  const known = new Set<string>();
  let [dwelling, responding, announcing] = [0, 0, 0];
  // Where the person's own sentence tells of a plan, its rewritings do too.
  const signs = INTENT.test(run[0]?.prompt ?? "") ? [AT_ONCE] : [INTENT, AT_ONCE];
  return run.findIndex(({ round, prompt }, position) => {
    const answer = saidIn(activity, round);
    const [asked, said] = [rootsOf(prompt), rootsOf(answer)];
    if (signs.some((sign) => sign.test(answer))) announcing++;
    const fresh = said.filter((root) => !known.has(root));
    const isNewQuestion = QUESTION.test(prompt) && asked.some((root) => !known.has(root));
    const responds = fresh.some((root) => asked.includes(root) || /^\d/.test(root));
    if (position > 0 && (responds || (isNewQuestion && 2 * fresh.length > said.length))) responding++;
    else if (position > 0 && said.length > 1 && 4 * (said.length - fresh.length) >= said.length) dwelling++;
    for (const root of position === 0 ? [...said, ...asked] : said) known.add(root);
    return position + 1 >= times && 3 * announcing > position && 2 * dwelling >= position && 3 * responding <= position;
  });
}

export const noAction: Detector<"answers"> = {
  family: "loop",
  kind: "no-action",
  title: "Announced, never done",
  description: "Urged to go on, the model keeps speaking of the same step in other words, and calls no tool.",
  thresholds: { answers: { standard: 4, meaning: "Short answers in a row about the same thing, with no call." } },
  detect(activity, { answers }) {
    const { id, rounds, turns } = activity.session;
    const prompts = new Map(turns.filter((turn) => !isAutomatic(turn)).map(({ id, prompt }) => [id, prompt]));
    const main = rounds.filter(
      ({ thread, kind, state }) => thread === MAIN_THREAD && kind === "main" && state === "answered",
    );
    const all = main.map((round) => ({ round, prompt: prompts.get(round.turn ?? "") ?? "" }));
    const isTalk = ({ round }: Answer): boolean =>
      round.toolCalls.length === 0 && round.text !== "" && prompts.has(round.turn ?? "");
    const isBrief = ({ round }: Answer): boolean => {
      const said = saidIn(activity, round);
      return said.length <= MAX_ANSWER_CHARS && !HANDS_OVER.test(said);
    };
    const isLong = (run: Answer[]): boolean => run.length >= answers;
    return (
      splitWhere(
        all,
        (previous, next) =>
          !isTalk(previous) ||
          !isTalk(next) ||
          previous.round.turn === next.round.turn ||
          wordsOf(next.prompt).length > MAX_PROMPT_WORDS,
      )
        .filter(isLong)
        // A round holds only the start of its text.
        .flatMap((run) => splitWhere(run, (previous, next) => !isBrief(previous) || !isBrief(next)))
        .filter(isLong)
        .flatMap((run) => {
          const raisedAt = run[stallsAt(activity, run, answers)];
          if (!raisedAt) return [];
          const covered = run.map(({ round }) => round);
          return loopOver(id, covered, raisedAt, {
            message: `The model answered ${run.length} times in a row about the same step and called no tool: “${preview(raisedAt.round.text, 80)}”.`,
            advice: "Asking again will not help. Ask for one small part of the step, or start a fresh session.",
            evidence: covered.slice(0, SHOWN).map(({ text }) => ({ label: "It said", text: preview(text, EXCERPT) })),
            ended: covered.at(-1) !== main.at(-1),
          });
        })
    );
  },
};
