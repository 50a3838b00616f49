// A title over a rule names either a topic ("Testing") or a part of the project ("Python"). A check knows nothing of such
// a part, and would hold for the whole.

import type { RuleCheck } from "../../model/rules";
import type { Passage } from "../cut";
import { NEVER } from "./bans";
import { bareTitle, plainText } from "./setting";
import { isMoment, KIND_OF_STEP } from "./steps";

/** Names are not inflected: a topic is a plural, a participle, an adjective or an abstract noun. */
const INFLECTED = /^\w{3,}(?:s|ing|ed|ion|ment|an(?:t|ce)|ty|al|flow)$/;
/** The reader, the repository and the text itself are no part of the project. */
const NO_PART = /^(?:ai|agent|claude|git|commit|project|rule|note|style|you|must|do)$/;

const LONE_NAME = /^\*\*\/[^/]+$/;

function isName(word: string, commands: string): boolean {
  const lower = word.toLowerCase();
  const isGrammar = /^[a-z]{1,4}$|^[A-Z]{5,}$/.test(word);
  const isTopic = INFLECTED.test(lower) || NO_PART.test(lower) || KIND_OF_STEP.test(lower);
  return !isGrammar && !isTopic && !commands.split(/\W+/).includes(lower);
}

/** Git acts on the whole repository, and a file that is given with its folder is the same from anywhere. */
export function variesByArea(check: RuleCheck): boolean {
  if (check.kind === "never-run") return !check.commands.every((command) => command.startsWith("git "));
  return !("files" in check) || check.kind === "run-before" || (check.files ?? []).some((glob) => LONE_NAME.test(glob));
}

/** `isPart` tells whether a name among other words is that of a part, for a caller that knows the project's folders. */
export function isOfOneArea(
  { text, block, headings, parents }: Passage,
  check: RuleCheck,
  isPart?: (name: string) => boolean,
): boolean {
  const commands = check.kind === "run-before" ? check.run : "commands" in check ? check.commands : [];
  // Git acts on the whole repository.
  if (commands.length > 0 && commands.every((command) => command.startsWith("git "))) return false;
  const labels = [block, text].flatMap((own) => plainText(own).match(/^([^`:.,]{1,30})(?::| [—–-]) /)?.[1] ?? []);
  // Each part has steps and a `package.json` of its own, so for these one name among other words is enough.
  const isInEveryPart =
    check.kind === "run-before" || ("files" in check && check.files?.some((glob) => LONE_NAME.test(glob)));
  const known = [...commands, ...(check.kind === "never-run" ? (check.instead ?? []) : [])].join(" ");
  // The first heading is the file's name, and a step's own label and lead-in are read with the step.
  const titles = [...headings.slice(1), ...(check.kind === "run-before" ? [] : [...parents, ...labels])];
  return titles.map(bareTitle).some((title) => {
    const words = isMoment(title) ? [] : (title.match(/[a-z]{2,}/gi) ?? []);
    const names = words.filter((word) => isName(word, known));
    const isOrder = /\b(?:never|not|don['’]t|always)\b/i.test(title) || title.search(NEVER) >= 0;
    const isNamed = isPart ? names.some(isPart) : isInEveryPart;
    return !isOrder && names.length > 0 && (isNamed || names.length === words.length);
  });
}
