// What names a person, an account or a machine. It is masked in a session that is shared as a file.

import { type Find, leadAt } from "../../util/secrets/vocabulary";

const ID =
  /((account|(^|[^a-z])org|organi[sz]ation|device|installation|machine|user|tenant|anonymous|subscription|workspace)[_.-]?(uu)?id|safety_identifier|openai-(organization|project))$/i;
/** Fields of telemetry that name a person or a machine, in however plain a word. */
const IDENTITY = /^(host\.(name|id)|user\.(name|full_name|id|account_id)|process\.owner)$/;
const NAMED =
  /(?<![\w.-])([\w.-]{2,70})(?<=id|identifier|organization|project|name|owner)(?:["'\]]{0,2} {0,9}(?:=>|[:=]) {0,9}|>|(?<=--[\w-]+) )["']?([\w-]{3,200})/gi;

const SHAPES: [clue: string, pattern: RegExp][] = [
  ["user id", /\buser_([0-9a-f]{64})/g],
  ["account id", /_account_([0-9a-f-]{36})/g],
  ["AWS account", /\barn:aws[\w-]{0,10}:[\w-]{1,40}:[\w-]{0,30}:(\d{12})\b/g],
];

const EMAIL =
  /(?<![\p{sc=Latin}\d_.+-])[\p{sc=Latin}\d_][\p{sc=Latin}\d_.+-]{0,63}(?:@|%40)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])/gu;
/** Those of machines, and file names such as `logo@2x.png`. */
const NOBODY = /^(git|no-?reply)@|\.(png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|tgz|service|timer|socket)$/i;

/** It gives the reader of a field's values, if its name is that of an id. */
export function identityReader(field: string): ((value: string) => Find | undefined) | undefined {
  const isPlain = IDENTITY.test(field);
  if (!isPlain && !ID.test(field)) return undefined;
  return (value) =>
    (isPlain ? value.length >= 3 : /^(?=.*\d)[\w-]{8,}$/.test(value) && !value.includes("_session_"))
      ? { kind: "id", value, clue: field }
      : undefined;
}

export function* identitiesIn(text: string): Generator<Find> {
  for (const [clue, pattern] of SHAPES)
    for (const { 1: value = "" } of text.matchAll(pattern)) yield { kind: "id", clue, value };
  for (const { 0: whole, 1: name = "", 2: value = "", index } of text.matchAll(NAMED)) {
    const found = identityReader(name)?.(value);
    if (found) yield { ...found, lead: leadAt(text, index + whole.length - value.length) };
  }
  if (!text.includes("@") && !text.includes("%40")) return;
  for (const { 0: found, index } of text.matchAll(EMAIL)) {
    const value = found.replace("%40", "@");
    const isInUrl = /:\/\/[^\s/?"']*$/.test(text.slice(Math.max(0, index - 300), index));
    if (!isInUrl && !NOBODY.test(value)) yield { kind: "email", value, clue: value.replace(/(?<=^.).*(?=@)/, "…") };
  }
}
