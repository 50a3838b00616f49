// The entries of a block whose title tells of secrets, though their own names do not.

import { isCode, isHex, isMixed, isNoValue, looksGenerated } from "./looks";
import { isAboutSecret, type Name } from "./names";
import { at, lineBefore, type Value, valueAt } from "./value-at";

const MAX_ENTRIES = 30;
const OPENING = /["']?(?::| =>?)(?: ?[{[])?[ \t]{0,9}(?=\r?\n)|\](?=\r?\n)/y;
/** A Kubernetes secret has its entries further down. */
const MANIFEST =
  /(?<=kind: Secret)\r?\n(?:(?!---|.{0,12}kind:).{0,200}\r?\n){0,20}?[ \t\d→]{0,12}(?:data|stringData):(?=\r?\n)/y;
const ENTRY = /\r?\n(?: {0,6}\d{1,6}[→\t])?([ \t]{0,40})(?:- )?["']?([\w.@/-]{1,60})["']? ?(?:=>|[:=]) ?/y;
const REST = /[^\r\n]{0,2000}/y;

export function* blockValues(text: string, name: Name): Generator<Value> {
  const isPlural = /(?:s|auth|vault)$/i.test(name.text);
  const manifest = at(MANIFEST, text, name.end)?.[0];
  const opening = manifest ?? (isPlural ? at(OPENING, text, name.end)?.[0] : undefined);
  if (opening === undefined) return;
  const title = lineBefore(text, name.start).replace(/^ *\d+[→\t]/, "");
  // The entries of a section in brackets are not indented.
  const depth = opening === "]" ? -1 : title.search(/\S|$/);
  let position = name.end + opening.length;
  for (let count = 0; count < MAX_ENTRIES; count++) {
    const [whole, indent = "", key = ""] = at(ENTRY, text, position) ?? [];
    if (!whole || indent.length <= depth) return;
    const value = valueAt(text, position + whole.length);
    position += whole.length + (at(REST, text, position + whole.length)?.[0].length ?? 0);
    if (!value || isNoValue(value.text) || isCode(value.text) || /\s/.test(value.text)) continue;
    const isKey = isHex(value.text) || looksGenerated(value.text);
    const isChosen = name.telling !== "hint" && value.text.length >= 8 && isMixed(value.text);
    if (manifest || (!isAboutSecret(key) && (isKey || isChosen))) yield value;
  }
}
