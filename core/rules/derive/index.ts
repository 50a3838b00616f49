// The checks that a rule's own structure gives. Whatever is not plain gets none, and is left for a draft.

import type { RuleCheck } from "../../model/rules";
import { uniqueBy } from "../../util/collections";
import { type Passage, spansOf } from "../cut";
import { isOfOneArea } from "./area";
import { bansOf, PLAIN_PATH, PROGRAM } from "./bans";
import { CONDITION, freeSentences, isNarrowed, plainText, withoutCode } from "./setting";
import { stepsOf } from "./steps";

const CODE = "`([^`]+)`";
const CODES = "(`[^`]+`(?:(?:,? or |,? and |, |/)`[^`]+`)*)";
const FLAG = "(?:the )?`(--?[a-z][\\w=-]*)`(?: flag| option)?";
const COMMAND = "`([a-z][\\w./:-]*(?: [\\w./:-]+)*)`(?: commands?)?";
const WITH = "(?:with|to|for|on|when (?:running|using|calling))";

/** The whole sentence, but for a label before it and a reason after it. */
function sentence(words: string): RegExp {
  return new RegExp(
    `^(?:[\\w ]{1,30}: )?${words}(?:$|[.!:;]| for all commands\\b| [—–-] | \\(| (?:because|since|so|to avoid) )`,
    "i",
  );
}

type Form = [RegExp, (first: string, second: string) => RuleCheck | undefined];

const withFlag = (flag: string, command: string): RuleCheck => ({ kind: "run-with", commands: [command], flag });

function inPlaceOf(right: string, wrong: string): RuleCheck | undefined {
  const commands = spansOf(wrong);
  const isPlain = (command: string): boolean =>
    PROGRAM.test(command) && /^[\w ./:=-]+$/.test(command) && !command.includes("...");
  if (!/^[a-z][\w ./:=-]*$/.test(right) || !commands.every(isPlain)) return undefined;
  const patterns = commands.map((command) => (right.startsWith(`${command} `) ? `${command} $` : command));
  return { kind: "never-run", commands: patterns, instead: [right] };
}

function readFirst(documents: string, edited: string): RuleCheck | undefined {
  const [read, files] = [spansOf(documents), spansOf(edited)];
  const isPlain = [...read, ...files].every((path) => PLAIN_PATH.test(path)) && !/ or /.test(documents);
  return isPlain ? { kind: "read-first", read, files } : undefined;
}

const EDITING = "before (?:editing|modifying|changing|touching) (?:(?:any )?(?:files?|anything|code) (?:in|under) )?";

const FORMS: Form[] = [
  [
    sentence("always prefix (?:all |every )?(?:shell )?commands? with `([a-z][\\w -]*)`"),
    (prefix) => ({ kind: "run-with", commands: ["*"], prefix }),
  ],
  [sentence(`always (?:pass|use|add|include) ${FLAG} ${WITH} ${COMMAND}`), withFlag],
  [sentence(`always (?:run|use|call) ${COMMAND} with ${FLAG}`), (command, flag) => withFlag(flag, command)],
  [sentence(`${WITH} ${COMMAND}, always (?:pass|use|add|include) ${FLAG}`), (command, flag) => withFlag(flag, command)],
  [sentence(`(?:always )?(?:use|run) ${CODE},? \\(?(?:instead of|rather than|not|never) ${CODES}\\)?`), inPlaceOf],
  [sentence(`(?:always )?read ${CODES} ${EDITING}${CODES}`), readFirst],
  [sentence(`${EDITING}${CODES}, (?:always )?read ${CODES}`), (files, read) => readFirst(read, files)],
];

function byForm(passage: Passage): RuleCheck[] {
  const { kind, text } = passage;
  if (kind === "comment" || !text.includes("`")) return [];
  const checks = freeSentences(plainText(text).split(/(?<=[.!]) (?=[A-Z])/))
    .filter((own) => !/\b(?:if|unless|except)\b/i.test(own))
    .flatMap((own) =>
      FORMS.flatMap(([form, check]) => {
        const [, first, second = ""] = own.match(form) ?? [];
        return (first && check(first, second)) || [];
      }),
    );
  return checks.length > 0 && isNarrowed(passage) ? [] : checks;
}

/** An item is one rule. A sentence before its order, or a condition after it, is more than the checks have. */
function saysMore({ kind, text }: Passage, checks: RuleCheck[]): boolean {
  const [first = "", ...later] = plainText(text).split(/(?<=[.!?]) (?=[A-Z])/);
  if (kind !== "item" || later.length === 0) return false;
  const isOrderFirst = first.includes("`") || (/push/i.test(first) && checks.some((own) => own.kind === "never-run"));
  return !isOrderFirst || later.some((sentence) => CONDITION.test(withoutCode(sentence)));
}

/** `scope` has the globs of a file that is only for some paths. */
export function derivedChecks(passage: Passage, scope: string[] = []): RuleCheck[] {
  const { bans, isWhole } = bansOf(passage, scope.length > 0);
  if (!isWhole) return [];
  const forms = byForm(passage).filter(({ kind }) => kind !== "never-run" || bans.length === 0);
  const steps = stepsOf(passage).map((check) => (scope.length > 0 ? { files: scope, ...check } : check));
  const checks = uniqueBy([...bans, ...forms, ...steps], (check) => JSON.stringify(check));
  if (checks.length === 0 || saysMore(passage, checks)) return [];
  return checks.some((check) => isOfOneArea(passage, check)) ? [] : checks;
}
