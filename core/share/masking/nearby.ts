// Values that follow a telling word less closely than `name=value`: as the next argument, cell, line or field, or in a
// sentence. So much else stands there that the value itself must look like a secret.

import { looksRandom } from "./random";
import type { Find } from "./vocabulary";

const TELLING =
  /(pass(?:word|wort|wd|phrase)|requirepass|\bpwd(?==)|\bpsk|identified by|密码|口令)|secret|token|key|credential|密钥|令牌/gi;
/** The rest of the name, what may lie between it and the value, and the value. */
const FOLLOWING =
  /([\w-]{0,30})(?:[\s"'`*|>:=,[：是为-]|\d{1,6}[→\t]|&\w{1,30} |<\/key>|<string>|"Type": "\w{1,20}"|\b(?:value|is|ist|body)\b){1,60}(?<![\w-])([^\s"'`<>,;|&\\\x7f-\uffff]{8,200})/iy;
const NO_VALUE = /[([{=]|^[$~./-]|:\/\/|\.[a-z]{1,5}(:\d+)*$|^\d[\d:.TZ-]+$|^MASKED_/;
const HEX_KEY = /^[\da-f]{32,}$|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A word with a number after it, or a mix that no word or name in a program has. */
const looksLikePassword = (value: string): boolean =>
  /^[a-z]{4,}[!@#$%*_-]?\d{2,}[!@#$%*?]*$/i.test(value) ||
  (/\d/.test(value) && /[a-z]/i.test(value) && (/[!@#$%^*]/.test(value) || looksRandom(value)));

export function* nearbyValuesIn(text: string): Generator<Find> {
  for (const { 0: word, 1: password, index } of text.matchAll(TELLING)) {
    FOLLOWING.lastIndex = index + word.length;
    const [, rest = "", given = ""] = FOLLOWING.exec(text) ?? [];
    const value = given.replace(/[.:)}\]]+$/, "");
    if (value.length < 8 || NO_VALUE.test(value)) continue;
    // A bare `key` is as often that of a map or a cache.
    const isPlainKey =
      /^key$/i.test(word) && !/(api|access|secret).?$/i.test(text.slice(Math.max(0, index - 7), index));
    const isKey = (value.length >= 16 && looksRandom(value)) || (!isPlainKey && HEX_KEY.test(value));
    if (isKey || (password && looksLikePassword(value))) yield { kind: "secret", value, clue: word + rest };
  }
}
