// The prompts that only tell the agent to go on, in any language: they are too short to say more, or were said before.

import type { Round } from "../../../model/rounds";
import { isAutomatic, MAIN_THREAD, type Session, type Turn } from "../../../model/session";
import { groupBy } from "../../../util/collections";
import { wordsOf } from "../../../util/words";

const FEW_WORDS = 3;
/** Of a prompt that is sent unchanged time after time. */
const FEW_WORDS_REPEATED = 12;
export const QUESTION = /[?？؟]/;
/** Nothing but its meaning tells "try again", after which a repeat is what was asked for, from "go on". */
const AGAIN =
  /again|retry|re-?run|nochmal|erneut|encore|réessa|otra vez|de n[uo]+e?vo|снова|ещ[её] раз|再|重[试新]|もう一|다시/i;

/** The calls that follow such a prompt are the person's choice. */
function asksFor(words: string[], { toolCalls }: Round): boolean {
  const named = new Set(toolCalls.flatMap(({ tool, target }) => wordsOf(`${tool} ${target}`)));
  return words.some((word) => word.length > 2 && named.has(word));
}

function isBare(prompt: string, counts: Map<string, Turn[]>): boolean {
  const most = (counts.get(prompt)?.length ?? 0) > 1 ? FEW_WORDS_REPEATED : FEW_WORDS;
  return !QUESTION.test(prompt) && !AGAIN.test(prompt) && wordsOf(prompt).length <= most;
}

/** The ids of their turns. */
export function nudgesIn({ turns, rounds }: Session): Set<string> {
  const roundsOf = groupBy(rounds, ({ thread, kind, turn }) =>
    thread === MAIN_THREAD && kind === "main" ? turn : undefined,
  );
  const prompts = turns.filter((turn) => !isAutomatic(turn) && turn.origin !== "command");
  const counts = groupBy(prompts, ({ prompt }) => prompt);
  const nudges = prompts.slice(1).filter(({ id, prompt }) => {
    const [first] = roundsOf.get(id) ?? [];
    return first && isBare(prompt, counts) && !asksFor(wordsOf(prompt), first);
  });
  return new Set(nudges.map(({ id }) => id));
}

/** When the stretch began that was under way at a time, or an earlier one where only its rounds could tell. */
export function startOfStretch(turns: Turn[], at: number): number {
  const counts = groupBy(turns, ({ prompt }) => prompt);
  const mayCarryOn = (turn: Turn): boolean =>
    isAutomatic(turn) || (turn.origin !== "command" && isBare(turn.prompt, counts));
  return turns.findLast((turn) => turn.startedAt <= at && !mayCarryOn(turn))?.startedAt ?? 0;
}
