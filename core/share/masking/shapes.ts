// Values that are known by their shape, where secretlint's rules do not reach.

import type { Find } from "./vocabulary";

/** The last group is the value. Every repetition is bounded or anchored, so that no text makes a search slow. */
const SHAPES: [kind: Find["kind"], clue: string, pattern: RegExp][] = [
  ["secret", "JWT", /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){1,3}(?<!\.))/g],
  ["secret", "bearer token", /\b(?:Bearer|bearer) +((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{11,}[\w=]=*)/g],
  ["secret", "password in a URL", /:\/\/[^\s/:@"'<>]{0,100}:(?![$%{<*[]|\d+[?#])([^\s/"'<>]{1,200})(?=@[\w[])/g],
  ["secret", "token in a URL", /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,200})(?=@\w)/gi],
  ["secret", "password of curl", /\bcurl\b[^\n]{0,300}? (?:-u|--user) ?["']?[^\s:"']{1,100}:(?!\$)([^\s"']{3,200})/g],
  ["secret", "password of mysql", /\bmysql\w{0,10} [^\n]{0,200}?(?<= )-p["']?(?!\$)([^\s"']{3,200})/g],
  ["secret", "password of sshpass", /\bsshpass -p ?["']?(?!\$)([^\s"']{3,200})/g],
  [
    "secret",
    "password of a login",
    /\b(?:redis-cli\b[^\n]{0,200}? -a| login\b[^\n]{0,200}? -p) ["']?(?![$<-])([^\s"']{3,200})/g,
  ],
  ["secret", "password of a database", /(?<![\w-])[\w-]{1,60}:(?![$%{<])([^\s:"'`]{3,200})(?=@(?:tcp|unix)\()/g],
  ["secret", "password in .pgpass", /:(?:5432|6432):[\w*-]{1,63}:[\w*-]{1,63}:([^\s"']{3,200})/g],
  ["secret", "password hash", /(\$(?:2[aby]|[156y]|apr1|argon2id?)\$[\w$./=,+]{20,200})/g],
  ["secret", "one-time password seed", /\botpauth:\/\/\S{1,300}?[?&]secret=(\w{16,200})/g],
  ["secret", "key in a URL", /[?&](?:key|appid)=((?=[a-z]{0,60}\d)\w{20,200})/gi],
  ["secret", "password in .netrc", /\blogin[ \t]+\S{1,100}\s{1,20}password[ \t]+(\S{3,200})/g],
  ["secret", "cookie", /\b(?:Set-)?Cookie: ?[\w.-]{1,60}=([^\s"'`]{8,4000}(?:(?<=;) [^\s"'`]{1,4000}){0,50})/gi],
  ["secret", "webhook", /(?:hooks\.slack\.com\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/g],
  [
    "secret",
    "API key",
    /(?<![A-Za-z0-9])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|xox[a-z]-|xapp-|npm_|pypi-|hf_|gsk_|xai-|pplx-|r8_|do[opr]_v1_|dckr_pat_|hvs\.|sbp_|sntry[su]_|ya29\.|GOCSPX-|AIza|AGE-SECRET-KEY-|ATATT|tskey-|lsv2_|ntn_|figd_)(?=[\w-]{0,60}?(?:\d|[a-z][A-Z]))(?=[\w-]{0,60}?[A-Za-z0-9]{10})[\w-]{16,})/g,
  ],
  // Keys in hexadecimal do not look random, as checksums are written in the same way.
  ["secret", "API key", /(?<![A-Za-z0-9])((?:key-|SK|dapi|PMAK-[\da-f]{24}-)[\da-f]{32,64}|[\da-f]{32}-us\d{1,2})\b/g],
  ["secret", "AWS access key", /(?<![A-Za-z0-9])(A[KS]IA[A-Z0-9]{16})\b/g],
  ["secret", "Telegram token", /(?<!\d)(\d{8,10}:AA[\w-]{33})/g],
  ["id", "user id", /\buser_([0-9a-f]{64})/g],
  ["id", "account id", /_account_([0-9a-f-]{36})/g],
  ["id", "AWS account", /\barn:aws[\w-]{0,10}:[\w-]{1,40}:[\w-]{0,30}:(\d{12})\b/g],
];

const EMAIL =
  /(?<![\p{sc=Latin}\d_.+-])[\p{sc=Latin}\d_][\p{sc=Latin}\d_.+-]{0,63}(?:@|%40)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])/gu;
/** Those of machines, and file names such as `logo@2x.png`. */
const NOBODY = /^(git|no-?reply)@|\.(png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|tgz|service|timer|socket)$/i;

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|\bPrivate-Lines: \d+/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY/g;
const MAX_KEY_CHARS = 16_000;

/** Line by line, as a tool may have numbered the lines, or shown only the start or the end of the key. */
function* keyLinesIn(text: string): Generator<Find> {
  const starts = [...text.matchAll(KEY_START)].map(({ index, 0: heading }) => index + heading.length);
  const bodies = starts.map((start, order) =>
    text.slice(start, Math.min(start + MAX_KEY_CHARS, starts[order + 1] ?? Infinity)),
  );
  const end = text.search(KEY_END);
  if (end >= 0 && end < (starts[0] ?? Infinity)) bodies.push(text.slice(Math.max(0, end - MAX_KEY_CHARS), end));
  for (const body of bodies) {
    const runs =
      body
        .split("-----", 1)
        .join()
        .match(/[A-Za-z0-9+/]{8,}={0,2}/g) ?? [];
    const isFull = (run = ""): boolean => run.length >= 40 && /[a-z]/.test(run) && /[A-Z]/.test(run);
    const lines = runs.filter(
      (run, order) => isFull(run) || (isFull(runs[order - 1]) && /[\d+/=]|[a-z][A-Z]/.test(run)),
    );
    for (const value of lines) yield { kind: "secret", value, clue: "private key", partOf: lines[1] ?? lines[0] };
  }
}

export function* shapesIn(text: string): Generator<Find> {
  if (text.includes("PRIVATE KEY") || text.includes("Private-Lines")) yield* keyLinesIn(text);
  for (const [kind, clue, pattern] of SHAPES)
    for (const { 0: whole, 1: value = "" } of text.matchAll(pattern))
      yield { kind, clue, value, lead: whole.slice(0, -value.length) };
  if (!text.includes("@") && !text.includes("%40")) return;
  for (const { 0: found, index } of text.matchAll(EMAIL)) {
    const value = found.replace("%40", "@");
    const isInUrl = /:\/\/[^\s/?"']*$/.test(text.slice(Math.max(0, index - 300), index));
    if (!isInUrl && !NOBODY.test(value)) yield { kind: "email", value, clue: value.replace(/(?<=^.).*(?=@)/, "…") };
  }
}
