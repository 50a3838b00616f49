// The check of a rule that names commands, and the moment by which they must have been run.

import type { RuleCheck } from "../../model/rules";
import { type Passage, spansOf } from "../cut";
import { PLAIN_PATH, PROGRAM } from "./bans";
import { bareTitle, freeSentences, isNarrowed, plainText, withoutCode } from "./setting";

type Due = Pick<Extract<RuleCheck, { kind: "run-before" }>, "before" | "files">;

const EACH = "(?:(?:you|each|every|any|all|an?|the|your|making|make|creating|opening|submitting|finishing) )*";
const CHANGES = "(?:(?:code|source|file) )?(?:changes?|edits?|modifications?)";
const PULL_REQUEST = `${EACH}(?:PRs?|pull requests?)`;
const PATHS = "`[^`]+`(?:(?:,? or |,? and |, )`[^`]+`)*";
const MOMENTS: [before: string, words: string][] = [
  [
    "commit",
    `before ${EACH}(?:git )?commit(?:s|ting)?(?: (?:or|and) (?:push(?:ing)?|${PULL_REQUEST}))?|pre-?commit check(?:list|s)|提交(?:代码)?之?前`,
  ],
  ["push", `before ${EACH}(?:git )?push(?:es|ing)?|pre-?push check(?:list|s)|推送(?:代码)?之?前`],
  ["gh pr create", `before ${PULL_REQUEST}`],
  [
    "end",
    `after ${EACH}(?:(?:${CHANGES} (?:to|in)|editing|modifying|changing) (?:(?:any )?files (?:in|under) )?(${PATHS})|${CHANGES}(?: to the (?:code(?:base)?|repo(?:sitory)?))?)`,
  ],
  ["end", `(?:(?:before|after) (?:finishing|completing)|at the end of)(?: ${EACH}(?:task|turn|work))?(?=[,.:]|$)`],
];
/** What may follow the moment without narrowing it: the end of the clause, the order itself, or a purpose. */
const NO_MORE = `(?: (?:your |any )?(?:code|changes))?(?=\\s*(?:$|[,.:;!()—–，。：]|- |\\p{Script=Han}|(?:always |you must )?run\\b|to (?:ensure|verify|catch|check|make sure|avoid|confirm)\\b))`;
const PATTERNS = MOMENTS.map(([before, words]) => ({ before, pattern: new RegExp(`(?:${words})${NO_MORE}`, "iu") }));
const HEDGED =
  /\b(?:if|when(?:ever)?|unless|not|never|don['’]t|only|for|or|either|optional(?:ly)?|consider|may|can|recommended|prefer|automatically|runs|hooks?|as needed|relevant|e\.g)\b|如果|除非|或|不要/i;
const ORDER =
  /(?:^|[,:;—–-] |\b(?:always|must|should|also|please|and|then|to) )(?:run|execute)\b|\b(?:must|should) (?:all )?pass\b|^(?:always )?(?:ensure|make sure)\b.*\bpass|运行|执行|跑|通过/i;
/** A program with plain arguments: no placeholder, and nothing else for the shell. */
const COMMAND = /^(?:\.\/[\w./-]+|[a-z][\w-]*(?:\/[\w-]+)*(?:\.sh)?)(?: [\w./:=@,+-]+)*$/;
/** These prepare the shell, or are the moment itself. */
const NO_STEP = /^(?:git (?:add|commit|push)|gh pr create|export|source|echo)\b/;
/** These change nothing that a check could wait for, or never end. */
const UNCHECKABLE = /^(?:git|gh|ls|cat)\b|\b(?:install|sync|dev|watch|start)(?: |$)/;
/** As in "Run `make` and try it in a browser", where a step has no command. */
const FURTHER_STEP = /`[^—–(]*?(?:\b(?:and|then)|;) (?!(?:then |run )*`|.*\bpass)/i;
/** A demand on the result, in other words than "pass". */
const OTHER_DEMAND = /\bwithout\b|\bmust\b(?! (?:always |be )?(?:run|execute)|(?: always)?:?$)|\b(?:no|zero) \w/i;

/** What a step may be called, whichever program does it. */
export const KIND_OF_STEP =
  /^(?:type(?!script)|lint|format|test|build|check|compil|verif|run|code$|all$|and$|the$|suite$)/;
/** What is to be done with the result says nothing of when the step is due. */
const FIXING = /,? and (?:fix|resolve|address) [^`:.]*/i;
/** The words of an order that stand before its verb or its command. */
const OPENING =
  /^(?:[\s,，]|always|you|must|should|also|please|then|(?:make|be) sure to|remember to|ensure|make sure)*/i;
/** "In `web/`" and "on the files that you changed" say where a command runs, which a check does not test. */
const PLACE =
  /` (?:in|inside|from|on|against|with|within|under|at) (?!(?:the )?(?:repo\w* |project )?root|this order)/i;

/** The moment that a text names, and what it says besides. */
function dueIn(text: string): (Due & { rest: string }) | undefined {
  for (const { before, pattern } of PATTERNS) {
    const [whole, paths] = text.match(pattern) ?? [];
    if (whole === undefined) continue;
    const files = spansOf(paths ?? "");
    if (!files.every((path) => PLAIN_PATH.test(path))) return undefined;
    return { before, ...(paths && { files }), rest: text.replace(whole, "").trim() };
  }
  return undefined;
}

/** As in "`cargo build/test` and `fmt`", where several commands are written as one, or share their first words. */
function isShorthand(command: string, before = ""): boolean {
  if (PROGRAM.test(command)) return /^\S+ (?:run )?\w+(?:\/\w+)+$/.test(command);
  return /^[\w:-]+$/.test(command) && PROGRAM.test(before);
}

/** "Lint: `make lint`" names a step, and "IMPORTANT:" stresses it. Any other label, such as "Python:", may say when it is due. */
function namesStep(label: string, commands: string[]): boolean {
  const words =
    label
      .replace(/\b[A-Z]{5,}\b/g, "")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  return words.every(
    (word) => KIND_OF_STEP.test(word) || commands.some((command) => command.includes(word.slice(0, 4))),
  );
}

/** What a sentence has before its order, as in "New dependency: run `…`". */
function preambleOf(sentence: string): string {
  const [preamble = ""] = sentence.split(/\b(?:run|execute)\b|`/i);
  return preamble.replace(/[^:,;—–]*$/, (clause) => clause.replace(OPENING, ""));
}

/** Undefined where one of them is no plain command, since the list would then be known only in part. */
function commandsOf(lines: string[]): string[] | undefined {
  const all = lines.flatMap((line) => line.replace(/^\$ |\s+#.*|\s+2>&1/g, "").split(/ *&& */));
  // A step in one folder is due when that folder has changed, and a command beside its own variant is a choice.
  const isVariant = (command: string): boolean =>
    all.some((other) => other.startsWith(`${command} `) || other === `${command}:fix`);
  if (all.some((command) => command.startsWith("cd ") || isVariant(command))) return undefined;
  const steps = all.filter((command) => !NO_STEP.test(command));
  return steps.length > 0 && steps.every((command) => COMMAND.test(command) && !UNCHECKABLE.test(command))
    ? [...new Set(steps)]
    : undefined;
}

function fencedCommands(fenced: string[]): string[] | undefined {
  const remarks = fenced.flatMap((line) => line.match(/(?:^|\s)#(.*)/)?.[1] ?? []);
  const isChoice = remarks.some((remark) =>
    /\b(?:or|if|optional(?:ly)?|only|for|when|alternative(?:ly)?)\b/i.test(remark),
  );
  const commands = isChoice ? undefined : commandsOf(fenced.filter((line) => !line.startsWith("#")));
  // Over the commands of different programs, "# Server" and "# App" say which of them is due.
  const isMixed = new Set(commands?.map((command) => command.split(" ")[0])).size > 1;
  const isOfStep = (remark: string): boolean => namesStep(remark.match(/[a-z]+/i)?.[0] ?? "", commands ?? []);
  return isMixed && !remarks.every(isOfStep) ? undefined : commands;
}

/** The spans of the order itself: those in brackets or after the first clause explain it. */
function namedCommands(sentence: string): string[] | undefined {
  const [clause = ""] = sentence
    .replace(/(`[^`]*`)|\((?!`[^`]*`\))[^()]*\)/g, "$1")
    .split(/(?<=`[^`]*) (?:[—–-]|which|to) (?=[^`]*(?:`[^`]*`[^`]*)*$)/);
  const spans = spansOf(clause);
  // "Run the tests and `make lint`" names only one of its steps.
  if (/\brun [^`:]+ and `/i.test(clause)) return undefined;
  if (FURTHER_STEP.test(withoutCode(clause.replace(FIXING, "")))) return undefined;
  if (PLACE.test(withoutCode(clause)) || spans.some((span, index) => isShorthand(span, spans[index - 1])))
    return undefined;
  return spans.some((span) => span.includes(" ") || span.startsWith("./")) || /\brun `[^`]+`|[行跑] ?`/i.test(clause)
    ? commandsOf(spans)
    : undefined;
}

function isHedged(text: string): boolean {
  return HEDGED.test(withoutCode(text.replace(FIXING, "")));
}

/** True of a title that names a moment, and sets no other condition. */
export function isMoment(title: string): boolean {
  const rest = dueIn(title)?.rest;
  return rest !== undefined && !isHedged(rest) && !/\b(?:before|after)\b/i.test(rest);
}

/** "Server:" over a list, or a folder in a heading, confines the steps to that part of the project. */
function isOfOnePart({ headings, parents }: Passage): boolean {
  const isGeneral = (lead: string): boolean =>
    isMoment(lead) || /\b(?:these|the following|always|rules|guidelines)\b/i.test(lead) || namesStep(lead, []);
  return headings.slice(1).some((title) => /`|\w\/(?!\w)/.test(title)) || !parents.map(bareTitle).every(isGeneral);
}

export function stepsOf(passage: Passage): RuleCheck[] {
  const { kind, text, block, fenced, lead, headings } = passage;
  if (kind === "comment" || (fenced.length === 0 && !text.includes("`"))) return [];
  const sentences = freeSentences(plainText(text).split(/(?<=[.!]) (?=[A-Z])|。/));
  const [opening, heading] = [bareTitle(lead), plainText(headings.at(-1) ?? "")];
  // Only a list item or an order takes its moment from above, and only from a line that says nothing else.
  const above = dueIn(opening) ?? (/^(?:|(?:always )?run\b.{0,30}:)$/i.test(opening) ? dueIn(heading) : undefined);
  const inherited = above && !isHedged(`${above.rest} ${opening && !dueIn(opening) ? opening : ""}`);
  const steps = sentences.flatMap((sentence, index): RuleCheck[] => {
    const own = dueIn(sentence);
    const due = own ?? (inherited && index === 0 ? above : undefined);
    const rest = (own?.rest ?? sentence).replace(/^[\s,，]+/, "");
    if (!due || isHedged(rest) || /\b(?:before|after)\b/i.test(withoutCode(rest))) return [];
    const fence = index === sentences.length - 1 ? fenced : [];
    const isListed = !own && kind === "item" && (fence.length > 0 || /^(?:[\w ]{0,30}[:(] ?)?`/.test(rest));
    const isTitle = fence.length > 0 && (kind === "heading" || /^[\s:：]*(?:\(?\w+\)?:?)?$/.test(rest));
    if (!isListed && !isTitle && !ORDER.test(rest)) return [];
    const run = rest.includes("`")
      ? namedCommands(isListed ? rest.replace("`", "run `") : rest)
      : fencedCommands(fence);
    if (!run || (rest.includes("`") && fence.length > 0) || (!isTitle && !namesStep(preambleOf(rest), run))) return [];
    const next = [...sentences.slice(index + 1), plainText(block.slice(block.indexOf(text) + text.length))]
      .join(" ")
      .trim();
    const isToPass = /^(?:it|they|both|all(?: \w+)?) must pass[.!]?$/i.test(next);
    // Whatever else follows may say how the step has to end, or add another.
    if (next && !isToPass) return [];
    const remarks = fence.flatMap((line) => line.match(/#.*/) ?? []);
    const demands = [rest, own ? "" : due.rest, own ? "" : opening, ...remarks].map(withoutCode);
    const pass = isToPass || demands.some((words) => /\bpass(?:es)?\b|通过/i.test(words));
    if (!pass && demands.some((words) => OTHER_DEMAND.test(words))) return [];
    const { before, files } = due;
    return [{ kind: "run-before", run, before, ...(files && { files }), ...(pass && { pass }) }];
  });
  return steps.length === 0 || isNarrowed(passage, isMoment) || isOfOnePart(passage) ? [] : steps;
}
