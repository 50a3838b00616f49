// What a value looks like by itself, whatever stands around it.

import { isGrammar, isUsual, tellingOf, wordsOf } from "./names";
import { looksRandom } from "./random";

/** `$NAME`, `%s`, `{{ name }}` or `<your key>`. A password may merely start with such a sign. */
const REFERENCE =
  /^(?:\\?\$(?:\{|\([a-zA-Z]|[A-Z_][A-Z_\d]*(?![\w!@#$%^&*])|\d$|[@*]$|env:)|%(?:\w+%|[({]\w+[)}]|\w$)|[#@]?\{\{?\s*[a-zA-Z_.]+(?:[\s[(|!:].*)?\}|\{\{|\{%|<%|<[\p{L}\s_.|/-]+>|\[[\p{L}\s_-]+\]|\([\p{L}\s_-]+\)$|\\\([\w.]+\)|__\w+__$|op:\/\/|arn:|ENC\[)/u;
const STAND_IN =
  /MASKED_[A-Z]+_\d|^\\?\[masked|^[\W_]+$|^(.)\1*$|\*{3}|x{5}|X{5}|•|=%\w$|…$|\.\.\.$|^your[\s_-]|[_-]here$|^(?:true|false|null|none|nil|undefined|yes|no|on|off|n\/a|redacted|LEFT_OUT)$/i;
const NAMES_A_VARIABLE = /^[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*|_\d)+$/;
const REGEX = /\\[wsSdb][+*?{]|\[\^.{1,20}\]|\[[^\]]*\w-\w[^\]]*\][+*{]|\(\?[:=!i<]|^\(?\.[*+]|\.\*$/;
const PLACE = /^(?:(?:~|\.{1,2})?\/[a-z_.-]{2,30}\/|~\/|\.{1,2}\/|[A-Z]:\\|[a-z+]{2,20}:\/\/|\/[A-Z]?[a-z]+(?:\/|$))/;
const FILE =
  /^(?:[\w@./\\-]+|[\w@&+.()[\]-]*\/[\w@&+./()[\]-]+)\.(?:[cm]?[jt]sx?|json[lc]?|ya?ml|toml|ini|conf|cfg|env|md|txt|log|pem|key|crt|pub|p12|pfx|jks|py|go|rs|rb|php|java|kt|cs|sh|sql|html|css|xml|csv|zip|gz|png|svg|vue|lock|com|org|net|io|dev|local|internal)(?::\d+)*$/;
/** A line of `grep`, whose text is read by itself. */
const FOUND_LINE = /^[\w@&+./-]+\.[a-z]{1,5}:\d+:(?:[^\w\s]|$)/;
/** A range of versions, a generic type, a redirection, or code whose spaces a linter shows as dots. */
const NOTATION = /^(?:[~^]|[<>]=?)\d+\.\d+\.[\dx]+$|^[A-Z][a-z]+<[uif]\d+>$|^[12&]?>(?:\/dev\/null|&[12])$|^·.*·/;

/** It stands for a secret, describes one or says where it is. */
export function isNoValue(value: string): boolean {
  return (
    value.length < 3 ||
    [REFERENCE, STAND_IN, REGEX, PLACE, FILE, FOUND_LINE, NOTATION].some((pattern) => pattern.test(value)) ||
    (NAMES_A_VARIABLE.test(value) && (!/\d\d/.test(value) || hasTellingWord(value)))
  );
}

export function hasTellingWord(value: string): boolean {
  return wordsOf(value).some((word) => tellingOf(word) !== undefined);
}

/** A call, an index or a member. Random punctuation may start like one, but does not go on like one. */
export function isCode(value: string): boolean {
  if (/^\w+\.\(|\]\((?:\w+:|#)/.test(value)) return true;
  if (/^[*&!@$:(]{0,2}[a-z_][\w$]*(?:(?:[?!]?\.|::|->)[a-z_$][\w$]*)+[!?]?$/i.test(value))
    return !isMixed(value, /[a-z]\d[a-z]/.test(value) ? 1 : 2);
  const head = value.match(/^[*&!@$(]{0,2}([a-z_][\w$]*(?:(?:\??\.|::|->)[\w$]+)*)!?[([<{](?![^"'`]*[@#%^~])/i)?.[1];
  return head !== undefined && /[a-z]{3}|^[a-z]\w?(?:\.|$)|^[A-Z_]{3,}$/.test(head) && !isMixed(head);
}

/** A message or a label, such as "Password is required", or else a query. */
export function isSentence(value: string): boolean {
  if (/^(?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|ALTER) .*\b(?:FROM|INTO|SET|TABLE|DATABASE) /.test(value))
    return true;
  const words = value.split(/\s+/);
  if (words.length < 2)
    return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{2}/u.test(value) && !/\d/.test(value);
  const plain = words.map((word) => word.replace(/^\W+|\W+$/g, "")).filter(Boolean);
  if (/pass(?:word|wort|phrase)|mot de passe|contraseña|token|\bkey\b/i.test(value) && !/\d/.test(value)) return true;
  const isWrittenOut = /^\p{Lu}\p{Ll}* |[.:?]$/u.test(value) || words.length > 8;
  return plain.every(isUsual) || (isWrittenOut && plain.some(isGrammar));
}

/** Names of algorithms, versions and sizes, which have digits but are words to a programmer. */
const TERM =
  /(?:sha|md|aes|rsa|base|utf|u?int|float|ipv|https?|oauth|argon|pbkdf|pkcs|ed|curve|x|[hre]s|tls|ssl|wpa|python|es|rfc|iso|gpt|win|arm|amd|sqlite|log|ec|s|h|v|l|p)-?(?:1|2|3|4|5|6|8|12|16|32|64|86|128|256|384|509|512|25519)(?:id)?(?![\da-z])|secp\d{3}[kr]1|\b(?:k8s|web3|(?:\d+h)?\d\d?m\d\d?s|i18n|a11y|e2e|2fa|1password|auth0|\d+(?:px|r?em|ms|[smhdx]|[kmg]i?b?|st|nd|rd|th|-?(?:bit|byte|char|character|digit|day|hour|minute)s?))\b/gi;
/** A type or a product that is named for such a term, as `Uint8Array` is. */
const NAMED_FOR_TERM =
  /^(?:(?:big)?u?int|float|base|utf|sha|ed|web|oauth)(?:2|3|8|16|32|64|256|512|25519)(?:array|auth|url|seed|key|hash|client|provider)(?:'s)?$/i;
const NUMBERED =
  /^v?\d[\d:.,TZ/_+-]*[%kKM]?$|^[\w@/.-]+[@:=]v?\d+(?:\.[\dx]+)*$|^[A-Z]{2,6}-\d+$|^#[\da-f]+$|^v\d+\.\d+\.\d+-/;

/** Letters with digits or signs among them, as no word and few names in a program have. */
export function isMixed(value: string, times = 1): boolean {
  if (!/\p{L}/u.test(value) || NUMBERED.test(value) || NAMED_FOR_TERM.test(value)) return false;
  const rest = value
    .replace(/^\*\*/, "")
    .replace(TERM, (term: string, at: number) =>
      /[a-z]/.test(value.charAt(at - 1)) && /^[a-z]/.test(term) ? term : "",
    );
  const marks = rest.match(/\d+|(?<=.)[!@#$%^&*+~?]+(?=[\p{L}\d])|(?<=[\p{L}\d])[@#$%^&~]|!!/gu) ?? [];
  return /\p{L}/u.test(rest) && (marks.length >= times || looksGenerated(value));
}

const HEX = /^(?:0x)?(?=.*\d)(?=.*[a-f])[\da-f]{16,}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
export const isHex = (value: string): boolean => HEX.test(value);

/** No person made it up: its letters and digits alternate, or cannot be spoken. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || NUMBERED.test(value)) return false;
  const turns = value.match(/[a-z]\d+(?=[a-z])/gi)?.length ?? 0;
  const spoken = value.match(/[A-Z]?[a-z]{4,}/g)?.join("").length ?? 0;
  if (turns >= 2 && turns >= value.length / 16 && spoken < value.length * 0.7) return true;
  if (/^(?:[a-z]{10,}|[A-Z]{10,})$/.test(value) && /[^aeiouy]{5}/i.test(value))
    return (value.match(/[aeiouy]/gi)?.length ?? 0) < value.length / 4.5;
  if (/^(?=.*\d)(?:[a-z\d]{16,}|[A-Z\d]{16,})$/.test(value) && /[b-df-hj-np-tv-xz]{4}/i.test(value))
    return (value.match(/[aeiou]/gi)?.length ?? 0) < value.length / 3.5;
  return looksRandom(value) && spoken < value.length / 2;
}

/** Words and numbers, joined as in the name of a branch, a file or a model. */
export function isSlug(value: string): boolean {
  const parts = value.replace(TERM, "").split(/[-_/:.|]+/);
  return (
    parts.length > 1 &&
    parts.every((part) => /^(?:(?:[A-Z]?[a-z]+)(?:[A-Z][a-z]{2,})*|[A-Z]+|\d*)$/.test(part) && !looksGenerated(part)) &&
    /[a-z]{4}/.test(value)
  );
}

/** Such as correct-horse-battery. */
export function isPhrase(value: string): boolean {
  const words = value.split(/[ _.-]/);
  return (
    words.length >= 3 &&
    words.every((word) => /^\p{L}{3,}$/u.test(word) && !isGrammar(word)) &&
    words.filter((word) => isUsual(word) || hasTellingWord(word)).length < words.length / 2
  );
}
