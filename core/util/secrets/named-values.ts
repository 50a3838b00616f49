// Values that are known by what they are called, in any syntax and in prose.

import { assignedValue, fieldValue } from "./named/assigned";
import { blockValues } from "./named/blocks";
import { columnValues, insertedValues } from "./named/columns";
import { isOtherWord, isSomethingElse } from "./named/lookalikes";
import { isSlug } from "./named/looks";
import { type Name, namesIn } from "./named/names";
import { nearbyValues } from "./named/nearby";
import { lineBefore, type Value } from "./named/value-at";
import { type Find, leadAt } from "./vocabulary";

const BEFORE_VERB = /\b(?:to|[wc]ould|should|will|can|must|not|we|they|you|instead|just|tests|checks|all) $/i;
const BEFORE_NOUN = /\b(?:my|the|y?our|his|her|new|old)(?: \w*[^s\W])? $/i;

/** Test runners report `PASS: TestName`, and "pass" is a verb and a statement. It tells only where it is assigned. */
function valuesOf(text: string, name: Name): Value[] {
  if (isOtherWord(text, name)) return [];
  if (/^pass$/i.test(name.text)) {
    if (
      BEFORE_NOUN.test(lineBefore(text, name.start)) &&
      /^ (?:was|for|set to) /.test(text.slice(name.end, name.end + 8))
    )
      return [...nearbyValues(text, { ...name, telling: "secret" })];
    if (
      BEFORE_VERB.test(lineBefore(text, name.start)) &&
      !/^ ?(?:=|:(?! `))|^ is /.test(text.slice(name.end, name.end + 4))
    )
      return [...nearbyValues(text, { ...name, telling: "secret" })];
    const isReport = /^(?:PASS:|PASS +\S*[/.]|[Pp]ass +[\p{L}`-]+(?:[\s`.,]|$))/u.test(
      text.slice(name.start, name.end + 60),
    );
    const value = isReport ? undefined : assignedValue(text, name);
    return value
      ? [value]
      : isReport && !/^ is /.test(text.slice(name.end, name.end + 4))
        ? []
        : [...nearbyValues(text, { ...name, telling: "secret" })];
  }
  const assigned = assignedValue(text, name);
  // A list goes on, and a sentence may give the old value and then the new.
  const isAll = assigned && !/s$/i.test(name.text) && /[:=]/.test(text.slice(name.end, assigned.start));
  return isAll && !/^, ?["'][^\s"']{1,80}["'](?! ?[:=])|^ ?->/.test(text.slice(assigned.end, assigned.end + 90))
    ? [assigned]
    : [
        ...(assigned ? [assigned] : []),
        ...nearbyValues(text, name),
        ...columnValues(text, name),
        ...insertedValues(text, name),
        ...blockValues(text, name),
      ];
}

/** A weak name, and a value that reads like a name too, which is either not given to it or has a path's signs. */
function isDoubtful({ telling }: Name, { text, isLoose }: Value): boolean {
  const isUnsure = isLoose ? telling === "hint" || telling === "login" : telling === "hint" && /[/:|]/.test(text);
  return isUnsure && isSlug(text);
}

export function* namedValuesIn(text: string): Generator<Find> {
  let taken = { start: 0, end: 0 };
  for (const name of namesIn(text)) {
    // A password may have "pass" in it.
    if (name.start >= taken.start && name.end <= taken.end) continue;
    for (const value of valuesOf(text, name)) {
      if (isSomethingElse(text, name, value)) continue;
      taken = value;
      const lead = leadAt(text, value.start);
      yield { kind: "secret", value: value.text, clue: name.text, lead, isDoubtful: isDoubtful(name, value) };
    }
  }
}

/** For a field of parsed data. It gives the reader of that field's values, if the name tells of a secret. */
export function fieldReader(field: string): ((text: string) => Find | undefined) | undefined {
  const name = field.length < 80 ? [...namesIn(field)].at(-1) : undefined;
  // In an agent's records a session's id is what joins them, and no cookie.
  if (!name || name.end < field.length || /session(?:[_.-]?id)?$/i.test(field)) return undefined;
  return (text) => {
    const value = fieldValue(name, text);
    return value === undefined ? undefined : { kind: "secret", value, clue: field, lead: leadAt(field, field.length) };
  };
}
