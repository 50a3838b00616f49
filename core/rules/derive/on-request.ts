// Whether a rule allows on request what it forbids otherwise, as "Never push unless asked" does.

import type { Passage } from "../cut";
import { UNLESS_ASKED } from "./bans";
import { CONDITION, plainText, withoutCode } from "./setting";

const ASKING = /\b(?:ask\w*|requested|told|permission|approval|confirmation)\b/i;
/** With a person or a participle after it, as in "unless I say so" and "unless explicitly instructed". */
const UNLESS_SOMEONE =
  /\bunless (?:\w+ly )?(?:I|we|(?:the |a )?(?:user|human)|\w+ed)\b|\bask (?:\w+ )?(?:first|before)\b|除非/i;
/** As in "even when asked" and "if asked to, refuse", which allow nothing. */
const NO_EXCEPTION =
  /\beven (?:if|when|with)\b[^,.;]*|^(?:if|when) [^,]*,(?= (?:refuse|decline|never|do not|don['’]t)\b)/gi;

function namesException(text: string): boolean {
  const words = withoutCode(plainText(text)).replace(/[:：]$/, "");
  return UNLESS_ASKED.test(words) || UNLESS_SOMEONE.test(words);
}

export function allowsOnRequest(text: string): boolean {
  const words = withoutCode(text).replace(NO_EXCEPTION, "");
  return namesException(words) || (CONDITION.test(words) && ASKING.test(words));
}

/** The exception may stand in its heading, in the line that brings it in, or in the next sentence. */
export function isOnRequest({ text, block, headings, parents }: Passage): boolean {
  const next = block.slice(block.indexOf(text) + text.length).match(/^\s*unless\b[^.]*/i) ?? [];
  return allowsOnRequest(text) || [...headings.slice(-1), ...parents, ...next].some(namesException);
}
