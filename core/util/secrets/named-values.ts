// Values that are known by what they are called, in any syntax and in prose.

import { assignedValue, fieldValue } from "./named/assigned";
import { blockValues } from "./named/blocks";
import { columnValues, insertedValues } from "./named/columns";
import { type Name, namesIn } from "./named/names";
import { nearbyValues } from "./named/nearby";
import type { Value } from "./named/value-at";
import { type Find, leadAt } from "./vocabulary";

/** Test runners report `PASS: TestName`, and "pass" is a verb and a statement. It tells only where it is assigned. */
function valuesOf(text: string, name: Name): Value[] {
  if (/^pass$/i.test(name.text)) {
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
  // In a sentence, the id after "session" is that of an agent's session.
  if (/^sessions?$/i.test(name.text) && /^(?:'s| \w)/.test(text.slice(name.end, name.end + 2))) return [];
  const assigned = assignedValue(text, name);
  // A list goes on, and a sentence may give the old value and then the new.
  const isAll = assigned && !/s$/i.test(name.text) && /[:=]/.test(text.slice(name.end, assigned.start));
  return isAll && !/^, ?["']\S{1,80}["'](?! ?[:=])|^ ?->/.test(text.slice(assigned.end, assigned.end + 90))
    ? [assigned]
    : [
        ...(assigned ? [assigned] : []),
        ...nearbyValues(text, name),
        ...columnValues(text, name),
        ...insertedValues(text, name),
        ...blockValues(text, name),
      ];
}

export function* namedValuesIn(text: string): Generator<Find> {
  let taken = { start: 0, end: 0 };
  for (const name of namesIn(text)) {
    // A password may have "pass" in it.
    if (name.start >= taken.start && name.end <= taken.end) continue;
    for (const value of valuesOf(text, name)) {
      taken = value;
      yield { kind: "secret", value: value.text, clue: name.text, lead: leadAt(text, value.start) };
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
