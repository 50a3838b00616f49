// What a scan keeps of the things that people typed and stopped in one session.

import type { Fact } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Deed, Remark, Remarks } from "../../../../model/remarks";
import { roundOutput } from "../../../../session/details";
import { sum, uniqueBy } from "../../../../util/collections";
import { wholeWords } from "../../../../util/text";
import { withoutWrappers } from "../../../../util/wrappers";
import { habitsOf, isNamedIn, isVersionControl, keyOf, markOf, namesOf, onlyLooks, programOf } from "./deeds";
import { type Act, type Step, stepsOf } from "./steps";
import { undoneBy } from "./undone";
import { listed, wordsOf } from "./wording";

const MAX = { remarks: 40, deeds: 4, marks: 400, quote: 140, words: 30, typed: 400, lines: 5 };
/** Nobody types this many words twice without a slip. */
const TEMPLATE_WORDS = 15;
/** A turn with more calls is a task of its own. */
const SMALL_TURN = 15;

const deedsIn = (acts: Act[]): Deed[] =>
  uniqueBy(
    acts.flatMap(({ deeds }) => deeds),
    keyOf,
  );
const isPath = ({ kind }: Deed): boolean => kind === "path";
const some = (deeds: Deed[]): Deed[] | undefined =>
  deeds.length > 0 ? uniqueBy(deeds, keyOf).slice(0, MAX.deeds) : undefined;
const namesAny = (words: string[], deed: Deed): boolean => habitsOf(deed).some((habit) => isNamedIn(words, habit));

/** Empty for a command, and for a log or a plan that was pasted. */
function ownWords({ typed, turn, stop }: Step): string {
  const own = turn?.origin === "command" || /^\/[\w:-]+(\s|$)/.test(typed) ? "" : withoutWrappers(typed);
  const isPasted = (text: string): boolean =>
    text.length > MAX.typed || text.split(/\n+/).length > MAX.lines || /^(#|```|\$ |[[{<])/.test(text);
  if (!isPasted(own) || (stop && !turn)) return own;
  return "";
}

/** The last sentence of the agent's last words, where it asks something. */
function questionBefore(previous: Step, { load }: Contexts): string | undefined {
  const last = previous.rounds.at(-1);
  const text = (last ? roundOutput(last, load) : []).findLast(({ type }) => type === "text")?.text ?? "";
  return text
    .trim()
    .slice(-200)
    .match(/(?:[^\n.。!?？]|\.(?=\S))*[?？؟][^\n]{0,80}$/)?.[0];
}

/** "Use pnpm, not npm": the person names a program that just ran, and another that then does the same. */
function replacedIn(words: string[], before: Deed[], after: Deed[]): Deed[] {
  const commands = (deeds: Deed[]): Deed[] => deeds.filter((deed) => deed.kind === "command" && !onlyLooks(deed));
  const isNamed = (deed: Deed): boolean => isNamedIn(words, { ...deed, name: programOf(deed) });
  const [old, fresh] = [commands(before), commands(after)];
  const instead = fresh.filter((deed) => isNamed(deed) && !old.some((own) => programOf(own) === programOf(deed)));
  const sharesWord = (one: Deed, other: Deed): boolean =>
    one.name.split(" ").some((word) => other.name.split(" ").includes(word));
  return old.filter(
    (deed) =>
      !isVersionControl(deed) &&
      !fresh.some((own) => programOf(own) === programOf(deed)) &&
      instead.some((other) => !isVersionControl(other) && (isNamed(deed) || sharesWord(deed, other))),
  );
}

function stoppedBy(step: Step, earlier: Act[], words: string[]): Pick<Remark, "kind" | "stopped"> {
  const { stop, acts } = step;
  const undone = step.replaces === undefined ? undoneBy(step, earlier) : deedsIn(earlier).filter(isPath);
  if (undone.length > 0) return { kind: "undone", stopped: some(undone) };
  if (!stop) return { kind: "asked", stopped: some(replacedIn(words, deedsIn(earlier), deedsIn(acts))) };
  // What the agent was then let do was not what the person minded.
  const redone = new Set(deedsIn(acts).map(keyOf));
  const stopped = deedsIn(stop.acts).filter((deed) => !redone.has(keyOf(deed)));
  const telling = stopped.filter((deed) => !onlyLooks(deed) && (stop.kind === "refused" || deed.kind !== "tool"));
  return { kind: stop.kind, stopped: some(telling.length > 0 || stop.kind !== "refused" ? telling : stopped) };
}

function isRework({ acts }: Step, earlier: Act[]): boolean {
  const changed = new Set(deedsIn(earlier).filter(isPath).map(keyOf));
  const first = acts.findIndex(({ deeds }) => deeds.some(isPath));
  // A fault that is reported has to be looked into first.
  const isDirect = first >= 0 && first <= 2 && acts.slice(0, first).every(({ print }) => print?.kind !== "shell");
  return isDirect && deedsIn(acts).every((deed) => !isPath(deed) || changed.has(keyOf(deed)));
}

/** `earlier` is the work that it comments on. */
function remarkOf(step: Step, previous: Step, earlier: Act[], contexts: Contexts): Remark | undefined {
  const { stop, turn } = step;
  const round = stop?.round ?? step.round;
  const isPlanning = stop?.acts.some(({ call }) => contexts.harness.tools.questions?.includes(call.tool));
  if (!round || isPlanning) return undefined;
  const text = ownWords(step);
  const words = wordsOf(text).slice(0, MAX.words);
  const { kind, stopped } = stoppedBy(step, earlier, words);
  if (words.length === 0 && !stopped) return undefined;

  const question = turn && !stop ? questionBefore(previous, contexts) : undefined;
  const offered = wordsOf(question ?? "");
  const all = deedsIn(step.acts).filter((deed) => !onlyLooks(deed));
  const isSmall = step.acts.length <= SMALL_TURN;
  const done = new Set(deedsIn(earlier).map(keyOf));
  const fresh = all.filter((deed) => !done.has(keyOf(deed)) && !namesAny(offered, deed));
  const work = fresh.filter((deed) => stopped || (!isVersionControl(deed) && deed.kind !== "tool"));
  const named = work.filter((deed) => namesAny(words, deed));
  const changes = all.filter((deed) => (all.some(isPath) ? isPath(deed) : work.includes(deed)));
  const brokeOff = previous.rounds.at(-1)?.state !== "answered" || (stop !== undefined && !stopped);
  const isOwnTurn = turn !== undefined && isSmall;
  return {
    at: step.at,
    round: round.id,
    kind,
    text: wholeWords(text, MAX.quote),
    words: words.join(" "),
    stopped,
    did: some([...named, ...(isSmall || stopped ? work : [])]),
    isAll: (isOwnTurn && changes.length === 1 && work.some((deed) => deed === changes[0])) || undefined,
    reworks: isRework(step, earlier) || undefined,
    ships: all.some(isVersionControl) || undefined,
    isReply: question !== undefined || (turn && brokeOff) ? true : undefined,
    mayBeTemplate: words.length >= TEMPLATE_WORDS || text !== step.typed.trim() || undefined,
    rounds: isOwnTurn ? step.rounds.length : undefined,
    cost: isOwnTurn ? sum(step.rounds, ({ cost }) => cost ?? 0) : undefined,
  };
}

function unaskedIn(steps: Step[]): string {
  let asked = "";
  const marks = steps.flatMap(({ typed, turn, acts }) => {
    asked = `${turn ? "" : asked}\n${withoutWrappers(typed).toLowerCase()}`;
    const isAsked = (habit: Deed): boolean => namesOf(habit).every((name) => asked.includes(name));
    return uniqueBy(deedsIn(acts).flatMap(habitsOf), keyOf)
      .filter((habit) => !isAsked(habit))
      .map((habit) => ({ mark: markOf(habit), length: habit.name.length }));
  });
  const widest = uniqueBy(marks, ({ mark }) => mark).sort((a, b) => a.length - b.length);
  return widest
    .slice(0, MAX.marks)
    .map(({ mark }) => mark)
    .join(" ");
}

export function remarksOf(contexts: Contexts, facts: readonly Fact[]): Remarks {
  const all = stepsOf(contexts, facts);
  // Until the agent has answered, a prompt states the task.
  const start = all.findIndex(({ rounds }) => rounds.length > 0);
  let previous = all[start];
  let earlier = previous?.acts ?? [];
  const list = all.flatMap((step, index) => {
    if (!previous || index <= start) return [];
    const dropped = step.replaces === undefined ? undefined : all.slice(step.replaces, index);
    const remark = remarkOf(step, previous, dropped?.flatMap(({ acts }) => acts) ?? earlier, contexts);
    if (step.rounds.length > 0) previous = step;
    // A question or a commit in between does not put the work out of mind.
    earlier = deedsIn(step.acts).some(isPath) && step.turn ? step.acts : [...earlier.slice(-200), ...step.acts];
    return remark ?? [];
  });
  const task = all[start] && wordsOf(ownWords(all[start])).slice(0, MAX.words).join(" ");
  const rank = ({ stopped, words }: Remark): number => (stopped ? 0 : listed(words).length);
  return {
    list: list.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX.remarks),
    unasked: unaskedIn(all),
    task: task || undefined,
    changesFiles: all.some(({ acts }) => acts.some(({ deeds }) => deeds.some(isPath))),
  };
}
