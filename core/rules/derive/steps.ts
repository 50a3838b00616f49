// The check of a rule that names commands, and the moment by which they must have been run.

import type { RuleCheck } from "../../model/rules";
import { type Passage, spansOf } from "../cut";
import { PLAIN_PATH, PROGRAM } from "./bans";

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
    `after ${EACH}(?:(?:${CHANGES} (?:to|in)|editing|modifying|changing) (?:(?:any )?files (?:in|under) )?(${PATHS})|${CHANGES})`,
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
/** These prepare for a check or are the moment itself. */
const NO_STEP = /^(?:cd|git|gh|export|source|echo|ls|cat)\b|\b(?:install|sync|dev|watch|start)(?: |$)/;

export function plainText(text: string): string {
  return text.replace(/(`[^`]*`)|[*_]{1,3}|\p{So}\ufe0f?/gu, "$1").trim();
}

const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, "`…`");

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

/** "Lint: `make lint`" names a step. Any other label, such as "Python:", may say when the step is due. */
function namesStep(label: string, commands: string[]): boolean {
  const stems = label.toLowerCase().match(/\b\w{3,4}/g);
  return !stems || commands.every((command) => stems.some((stem) => command.includes(stem)));
}

/** Undefined where one of them is no plain command, since the list would then be known only in part. */
function commandsOf(lines: string[]): string[] | undefined {
  const all = lines.flatMap((line) => line.replace(/^\$ |\s+#.*|\s+2>&1/g, "").split(/ *&& */));
  const steps = all.filter((command) => !NO_STEP.test(command));
  return steps.length > 0 && steps.every((command) => COMMAND.test(command)) ? [...new Set(steps)] : undefined;
}

function fencedCommands(fenced: string[]): string[] | undefined {
  const remarks = fenced.flatMap((line) => line.match(/(?:^|\s)#(.*)/)?.[1] ?? []);
  const isChoice = remarks.some((remark) =>
    /\b(?:or|if|optional(?:ly)?|only|for|when|alternative(?:ly)?)\b/i.test(remark),
  );
  return isChoice ? undefined : commandsOf(fenced.filter((line) => !line.startsWith("#")));
}

/** The spans of the order itself: those in brackets or after the first clause explain it. */
function namedCommands(sentence: string): string[] | undefined {
  const [clause = ""] = sentence
    .replace(/(`[^`]*`)|\((?!`[^`]*`\))[^()]*\)/g, "$1")
    .split(/(?<=`[^`]*) (?:[—–-]|which|to) (?=[^`]*(?:`[^`]*`[^`]*)*$)/);
  const spans = spansOf(clause);
  if (spans.some((span, index) => isShorthand(span, spans[index - 1]))) return undefined;
  return spans.some((span) => span.includes(" ") || span.startsWith("./")) || /\brun `[^`]+`|[行跑] ?`/i.test(clause)
    ? commandsOf(spans)
    : undefined;
}

export function stepsOf({ kind, text, fenced, lead, headings }: Passage): RuleCheck[] {
  if (kind === "comment" || (fenced.length === 0 && !text.includes("`"))) return [];
  const sentences = plainText(text).split(/(?<=[.!]) (?=[A-Z])|。/);
  const [opening, heading] = [plainText(lead.replace(/^(?:[-*+]|\d+[.)]) /, "")), plainText(headings.at(-1) ?? "")];
  // Only a list item or an order takes its moment from above, and only from a line that says nothing else.
  const above = dueIn(opening) ?? (/^(?:|(?:always )?run\b.{0,30}:)$/i.test(opening) ? dueIn(heading) : undefined);
  const inherited = above && !HEDGED.test(withoutCode(`${above.rest} ${opening && !dueIn(opening) ? opening : ""}`));
  return sentences.flatMap((sentence, index): RuleCheck[] => {
    const own = dueIn(sentence);
    const hasOther = !own && /\b(?:before|after)\b/i.test(sentence);
    const due = own ?? (inherited && index === 0 && !hasOther ? above : undefined);
    const rest = own?.rest ?? sentence;
    if (!due || HEDGED.test(withoutCode(rest))) return [];
    const fence = index === sentences.length - 1 ? fenced : [];
    const label = !own && kind === "item" ? rest.match(/^(?:[\w ]{0,30}[:(] ?)?(?=`)/)?.[0] : undefined;
    const isListed = label !== undefined;
    const isTitle = fence.length > 0 && (kind === "heading" || /^[\s:：]*(?:\(?\w+\)?:?)?$/.test(rest));
    if (!isListed && !isTitle && !ORDER.test(rest.replace(/^[\s,，]+/, ""))) return [];
    const run = rest.includes("`")
      ? namedCommands(isListed ? rest.replace("`", "run `") : rest)
      : fencedCommands(fence);
    if (!run || (label && !ORDER.test(label) && !namesStep(label, run))) return [];
    const pass = /\bpass(?:es)?\b|通过/i.test(withoutCode(`${rest} ${own ? "" : due.rest}`));
    const { before, files } = due;
    return [{ kind: "run-before", run, before, ...(files && { files }), ...(pass && { pass }) }];
  });
}
