// What a scan keeps of the things that people typed and stopped in one session. Each is judged by what came before and after it.

import type { Fact } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Deed, Remark, Remarks } from "../../../../model/remarks";
import type { Round } from "../../../../model/rounds";
import { roundOutput } from "../../../../session/details";
import { sum, uniqueBy } from "../../../../util/collections";
import { wholeWords } from "../../../../util/text";
import { isLatin, isSentence, listed, wordsOf } from "../../../../util/words";
import { withoutWrappers } from "../../../../util/wrappers";
import { habitsOf, isIncidental, isPath, isVersionControl, keyOf, markOf, namesOf, timesNamed } from "./deeds";
import { settingsNamed } from "./settings";
import { type Act, deedsIn, type Step, stepsOf } from "./steps";
import { stoppedBy } from "./stopped";

const MAX = { remarks: 30, deeds: 4, marks: 300, quote: 140, words: 30, typed: 500, lines: 5, earlier: 200 };
/** Nobody types this many words twice without a slip. */
const TEMPLATE_WORDS = 15;
/** So many words may still only tell the agent to go on with the same files. */
const GO_ON_WORDS = 3;
/** A turn with more calls is a task of its own. */
const SMALL_TURN = 15;

/** What a step follows. */
interface Before {
  /** The first step that the agent answered, and the last. */
  task: Step;
  previous: Step;
  /** The latest work. */
  earlier: Act[];
}

/** Empty for a command, and for a log or a plan that was pasted. */
function ownWords({ typed, turn, stop }: Step): string {
  const own = turn?.origin === "command" || /^\/[\w:-]+(\s|$)/.test(typed) ? "" : withoutWrappers(typed);
  const isPasted =
    own.length > MAX.typed || own.split(/[\r\n]+/).length > MAX.lines || /^(#|```|\$ |[[{<])|.{150}…$/.test(own);
  return isPasted && (turn || !stop) ? "" : own;
}

/** A program that wraps every prompt alike says nothing by that of who wrote this one. */
function hasAttachment({ typed }: Step, text: string, task: Step): boolean {
  const wrapper = text === "" ? "" : typed.replace(text, "").trim();
  return wrapper !== "" && !task.typed.includes(wrapper);
}

function lastWordsOf({ rounds }: Step, { load }: Contexts): string {
  const last = rounds.at(-1);
  return (
    (last &&
      roundOutput(last, load)
        .findLast(({ type }) => type === "text")
        ?.text.trim()) ??
    ""
  );
}

const questionIn = (text: string): string | undefined =>
  text.slice(-200).match(/(?:[^\n.。!?？]|\.(?=\S))*[?？؟][^\n]{0,80}$/)?.[0];

/** It went straight back to the files that it had just changed. A fault that is reported has to be looked into first. */
function isRework({ acts }: Step, earlier: Act[]): boolean {
  const changed = new Set(deedsIn(earlier).map(keyOf));
  const first = acts.findIndex(({ deeds }) => deeds.some(isPath));
  const isDirect = first >= 0 && first <= 2 && acts.slice(0, first).every(({ print }) => print?.kind !== "shell");
  return isDirect && deedsIn(acts).every((deed) => !isPath(deed) || changed.has(keyOf(deed)));
}

/** It took out lines that it had just written. */
function rewritesOwnLines({ acts }: Step, earlier: Act[]): boolean {
  const lines = (own: Act[], side: "added" | "removed"): string[] =>
    own.flatMap(({ print }) => print?.writes ?? []).flatMap((write) => listed(write[side] ?? ""));
  const written = new Set(lines(earlier, "added"));
  return lines(acts, "removed").some((mark) => written.has(mark));
}

function isRetried({ stop, acts }: Step): boolean {
  const stopped = stop?.acts.flatMap(({ print }) => print?.digest ?? []) ?? [];
  return acts.slice(0, 3).some(({ print }) => print && stopped.includes(print.digest));
}

/** A talk that changes nothing leads to tasks, not to things that the agent left undone. */
function followsTalk({ turn }: Step, { task, previous }: Before): boolean {
  const isWork = (deed: Deed): boolean => deed.kind !== "tool" && !isIncidental(deed);
  return turn !== undefined && previous !== task && !previous.stop && !deedsIn(previous.acts).some(isWork);
}

/** What it did that it had not just done. People keep it for themselves to say when work is committed or pushed. */
function newDeeds(step: Step, earlier: Act[], wasStopped: boolean): Deed[] {
  const shown = new Set(deedsIn(earlier).flatMap(habitsOf).map(keyOf));
  return deedsIn(step.acts).flatMap((deed) => {
    if (!wasStopped && (isIncidental(deed) || isVersionControl(deed))) return [];
    const habits = habitsOf(deed);
    const usual = habits.findLastIndex((habit) => shown.has(keyOf(habit))) + 1;
    return usual < habits.length ? { ...deed, usual: usual || undefined } : [];
  });
}

/** A request costs only its turn's closing round, as the work had to be done anyway. */
function wastedRounds({ stop, turn, rounds, acts }: Step, kind: Remark["kind"], isRedone: boolean): Round[] {
  if (stop) return [stop.round];
  if (!turn || acts.length > SMALL_TURN) return [];
  return kind === "undone" || isRedone ? rounds : rounds.slice(-1);
}

function remarkOf(step: Step, before: Before, contexts: Contexts): Remark | undefined {
  const { stop, turn, acts } = step;
  const { task, previous, earlier } = before;
  const round = stop?.round ?? step.round;
  const isPlanning = stop?.acts.some(({ call }) => contexts.harness.tools.questions?.includes(call.tool));
  if (!round || isPlanning || isRetried(step)) return undefined;
  const text = ownWords(step);
  const words = wordsOf(text).slice(0, MAX.words);
  const { kind, stopped } = stoppedBy(step, earlier, words);
  const wasStopped = stopped.length > 0;
  if (words.length === 0 && !wasStopped) return undefined;

  const closing = turn && !stop ? lastWordsOf(previous, contexts) : "";
  const question = questionIn(closing);
  const brokeOff = !stop && previous.rounds.at(-1)?.state === "failed";
  const isOwn = question === undefined && !brokeOff && isSentence(words);
  const all = deedsIn(acts).filter((deed) => !isIncidental(deed));
  const ships = all.some(isVersionControl);
  const isRedone = !ships && isRework(step, earlier) && (words.length > GO_ON_WORDS || rewritesOwnLines(step, earlier));
  const answer = turn && acts.length === 0 ? lastWordsOf(step, contexts) : "";
  // Any other answer without calls may be one to a question or to thanks.
  const answersAgain =
    answer !== "" && (stop !== undefined || (closing !== "" && isLatin(closing) !== isLatin(answer)));
  const objects =
    wasStopped || (stop?.kind === "refused" && !turn) || (isOwn && (isRedone || answersAgain || !!stop?.acts.length));

  const offered = wordsOf(question ?? "");
  const fresh = !wasStopped && followsTalk(step, before) ? [] : newDeeds(step, earlier, wasStopped);
  const unoffered = fresh.filter((deed) => timesNamed(offered, deed) === 0);
  // A long text names many things in passing.
  const named = words.length < MAX.words ? unoffered.filter((deed) => timesNamed(words, deed) > 0) : [];
  // Checks that run before a commit were not asked for.
  const [only, ...more] = all.some(isPath) || ships ? all.filter(isPath) : all;
  const announced = wordsOf(closing.slice(-200));
  const sole = unoffered.filter((deed) => only && keyOf(deed) === keyOf(only) && timesNamed(announced, deed) === 0);
  const isAll =
    isOwn &&
    deedsIn(earlier).some(isPath) &&
    words.length < MAX.words &&
    more.length === 0 &&
    sole.length > 0 &&
    acts.length <= SMALL_TURN;
  const settings = wasStopped || words.length >= MAX.words ? [] : settingsNamed(acts, words, contexts);
  const did = uniqueBy([...settings, ...(isAll ? sole : []), ...named, ...(wasStopped ? unoffered : [])], keyOf);
  const wasted = ships && !stop ? [] : wastedRounds(step, kind, isRedone);
  const some = (deeds: Deed[]): Deed[] | undefined => (deeds.length > 0 ? deeds.slice(0, MAX.deeds) : undefined);
  const namedFirst = uniqueBy(stopped, keyOf).sort((a, b) => timesNamed(words, b) - timesNamed(words, a));
  return {
    at: step.at,
    round: round.id,
    kind,
    // Any other is kept only for the weights of its words.
    text: objects || did.length > 0 || isOwn ? wholeWords(text, MAX.quote) : "",
    words: words.join(" "),
    stopped: some(namedFirst),
    did: some(did),
    isAll: isAll || undefined,
    objects: objects || undefined,
    mayBeTemplate: words.length >= TEMPLATE_WORDS || hasAttachment(step, text, task) || undefined,
    rounds: wasted.length,
    cost: sum(wasted, ({ cost }) => cost ?? 0),
  };
}

function marksOf(habits: Deed[]): string {
  const widest = uniqueBy(habits, keyOf).sort((a, b) => a.name.length - b.name.length);
  return widest.slice(0, MAX.marks).map(markOf).join(" ");
}

function unaskedIn(steps: Step[]): string {
  let asked = "";
  const habits = steps.flatMap(({ typed, turn, acts }) => {
    asked = `${turn ? "" : asked.slice(0, 20_000)}\n${withoutWrappers(typed).slice(0, 20_000).toLowerCase()}`;
    const own = uniqueBy(deedsIn(acts).flatMap(habitsOf), keyOf);
    return own.filter((habit) => !namesOf(habit).every((name) => asked.includes(name)));
  });
  return marksOf(habits);
}

export function remarksOf(contexts: Contexts, facts: readonly Fact[]): Remarks {
  const steps = stepsOf(contexts, facts);
  // Until the agent has answered, a prompt states the task.
  const start = steps.findIndex(({ rounds }) => rounds.length > 0);
  const task = steps[start];
  if (!task) return { list: [], unasked: "", changesFiles: false };
  const before: Before = { task, previous: task, earlier: task.acts.slice(-MAX.earlier) };
  const list = steps.flatMap((step, index) => {
    if (index <= start) return [];
    if (step.replaces !== undefined) before.earlier = steps.slice(step.replaces, index).flatMap(({ acts }) => acts);
    const remark = remarkOf(step, before, contexts);
    if (step.rounds.length > 0) before.previous = step;
    // A question or a commit in between does not put the work out of mind.
    const isNewWork = step.replaces !== undefined || (step.turn && deedsIn(step.acts).some(isPath));
    before.earlier = [...(isNewWork ? [] : before.earlier), ...step.acts].slice(-MAX.earlier);
    return remark ?? [];
  });
  const rank = ({ stopped, objects, did }: Remark): number => (stopped ? 0 : objects || did ? 1 : 2);
  return {
    list: list.sort((a, b) => rank(a) - rank(b)).slice(0, MAX.remarks),
    unasked: unaskedIn(steps),
    blocked: marksOf(deedsIn(steps.flatMap(({ blocked }) => blocked)).flatMap(habitsOf)) || undefined,
    task: wordsOf(ownWords(task)).slice(0, MAX.words).join(" ") || undefined,
    changesFiles: steps.some(({ acts }) => deedsIn(acts).some(isPath)),
  };
}
