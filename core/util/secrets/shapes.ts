// Values that are known by their shape, where secretlint's rules do not reach.

import { isNoValue } from "./named/looks";
import { type Find, leadAt } from "./vocabulary";

/** The last group is the value. Every repetition is bounded or anchored, so that no text makes a search slow. */
const SHAPES: [clue: string, pattern: RegExp][] = [
  ["JWT", /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){1,3}(?<!\.))/g],
  // It runs to the last @, as people put any sign in it unescaped. A port with a path after it is no password.
  [
    "password in a URL",
    /:\/\/[^\s/:"'<>[]{0,100}:(?!\d{1,5}(?:[/?#,"'`)]|\s|$))((?:(?!:\/\/|["'`][,:;)\]}])\S){1,200})(?=@[\w[${/-])/g,
  ],
  ["token in a URL", /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{16,200})(?=:?@\w|:x-oauth-basic@)/gi],
  ["password of a database", /(?<![\w-])[\w-]{1,60}:([^\s:"'`]{3,200})(?=@(?:tcp|unix)\()/g],
  ["password in .pgpass", /:(?:[56]43\d|\*):[\w*-]{1,63}:[\w*-]{1,63}:([^\s"']{3,200})/g],
  ["password hash", /((?:\$(?:2[abxy]|[156y]|apr1|argon2id?)\$|\{S?SHA\}|pbkdf2_sha256\$)[\w$./=,+]{20,200})/g],
  ["key in a URL", /[?&](?:key|appid|code)=((?=[a-z]{0,60}\d)[\w%=/+-]{20,200})/gi],
  ["cookie", /\b(?:Set-)?Cookie: ?[\w.-]{1,60}=([^\s"'`]{8,4000}(?:(?<=;) [^\s"'`]{1,4000}){0,50})/gi],
  ["webhook", /(?:hooks\.slack\.com\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks|hc-ping\.com)\/([\w/-]{20,})/g],
  ["webhook", /\.office\.com\/webhookb2\/([\w@/-]{20,})/g],
  [
    "API key",
    /(?<![A-Za-z0-9])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|xox[a-z]-|xapp-|npm_|pypi-|hf_|gsk_|xai-|pplx-|r8_|do[opr]_v1_|dckr_pat_|hvs\.|sbp_|sntry[su]_|ya29\.|GOCSPX-|AIza|AGE-SECRET-KEY-|ATATT|tskey-|lsv2_|ntn_|figd_|glsa_|glc_|dp\.(?:st|pt|sa)\.|sq0(?:atp|csp)-|shp(?:at|ss|ca|pa)_|pul-|rnd_|nfp_|pscale_(?:tkn|pw)_|xkeysib-|NRAK-|sq[apu]_|bkua_|rubygems_|tvly-|pcsk_|nvapi-|sb_secret_|cfut_)(?=[\w-]{0,60}?(?:\d|[a-z][A-Z]))(?=[\w-]{0,60}?[A-Za-z0-9]{10})[\w-]{16,})/g,
  ],
  // Keys in hexadecimal do not look random, as checksums are written in the same way.
  ["API key", /(?<![A-Za-z0-9])((?:key-|SK|dapi|PMAK-[\da-f]{24}-)[\da-f]{32,64}|[\da-f]{32}-us\d{1,2})\b/g],
  [
    "API key",
    /(?<![\w-])([a-z]{2,10}_(?:live|prod|sk|secret|key|token|pat|api)_(?=[a-zA-Z]{0,30}\d)[a-zA-Z\d]{16,200})/g,
  ],
  ["key as a user", / (?:-u|--user) ["']?((?=[\w-]{0,60}\d)[\w-]{16,200}):["']?(?!\S)/g],
  ["password", /"([^\s"]{4,200})(?="\.toCharArray\(\))/g],
  [
    "signing key",
    /\b(?:(?:jwt|jws|jose|jsonwebtoken)(?:\.|::)(?:sign|verify|encode|decode)|createHmac)\(\s{0,40}(?:\{[^()]{0,300}?\}|[^,(){}\n]{1,80}),\s{0,40}b?["'`]([^\n"'`]{6,200})(?=["'`]\s{0,40}[,)])/gi,
  ],
  // Elsewhere, the same digits are a transaction's hash.
  ["wallet key", /(?:Wallet|ToAccount|from_key)\(\s{0,40}["'`]((?:0x)?[\da-f]{64})\b/g],
  ["AWS access key", /(?<![A-Za-z0-9])(A[KS]IA[A-Z0-9]{16})\b/g],
  ["key in a JWK", /"(?:k|d|dp|dq|qi)": ?"((?=[\w-]{0,60}\d)[\w-]{16,2000})(?=")/g],
  ["Telegram token", /(?<!\d)(\d{8,10}:AA[\w-]{30,40})/g],
];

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
  for (const [clue, pattern] of SHAPES)
    for (const { 0: whole, 1: value = "", index } of text.matchAll(pattern))
      if (!isNoValue(value) && !/^\$[a-z_]+$/i.test(value))
        yield { kind: "secret", clue, value, lead: leadAt(text, index + whole.length - value.length) };
}
