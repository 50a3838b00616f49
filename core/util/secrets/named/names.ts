// Names that tell of a secret, in any style of spelling and in many languages.

/**
 * `password`: a person may have chosen the value, so it can be any word. `secret`: it is mostly generated. `hint`: the
 * name is as often that of something harmless. `login`: a user's name comes first, and then a password.
 */
export type Telling = "password" | "secret" | "hint" | "login";

export interface Name {
  text: string;
  start: number;
  end: number;
  telling: Telling;
}

const FOREIGN_PASSWORD =
  "kennwort|mots? de passe|contrase[ñn]a|contrasenya|clave|senha|palavra-(?:passe|chave)|parol[aăe]|has[łl]o|heslo|geslo|lozink|wachtwoord|l[öo]senord|salasana|adgangskode|kodeord|passord|[şs]ifre|jelsz[óa]|mật khẩu|sandi|парол|κωδικ|סיסמ|كلمة (?:ال)?(?:مرور|سر)|رمز|पासवर्ड|รหัสผ่าน|密[码碼]|口令|パスワード|パスフレーズ|暗証番号|合言葉|비밀 ?번호|패스워드|암호(?!화)";
const FOREIGN_SECRET =
  "schl[üu]ssel|geheim|cl[ée]f?(?= )|jeton|llave|chave|chiave|segredo|sleutel|nyckel|klucz|anahtar|токен|ключ|секрет|密[钥鑰]|秘钥|令牌|凭[证据]|トークン|シークレット|キー(?![ボワ])|토큰|시크릿|키(?=[는가:])";
const STEM = new RegExp(
  `(${FOREIGN_PASSWORD})|(${FOREIGN_SECRET})|identified(?: with \\w{1,40})? by|pass|pw|ps[wk]|mdp|secret|token|key|cred|auth|cookie|bearer|jwt|sig|salt|pepper|pin|sess|sid|pat\\b|hmac|otp|seed|mnemonic|phrase|community|licen[cs]e|log[io]n|(?:log|sign) ?in\\b|code|connect|crypt|secure|wifi|superuser|unlock`,
  "gi",
);

const PASSWORD =
  /(?:pass(?:word|wort|wo?r?d|phrase|code)s?|(?<!by|com|sur|over|under|tres|multi|sub|render|first|second|ask|band|low|high|all)pass|^pass(?:in|out)|[a-z]pwd|^(?:root|bind|db|admin|user)?pw|^(?:psw|pswd|pwd|psk|mdp|mnemonic|masterauth|rocommunity|rwcommunity))$/;
const SECRET =
  /(?:secrets?|token|credentials?|(?:api|access|secret|private|auth|app|license|master|account|preshared)keys?|^(?:creds|authorization|oauth|bearer|jwt|pat|totp|otp|pepper|cookie|phpsessid|jsessionid|sessionid))$/;
const HINT =
  /^(?:\w*keys?|[bs]?crypt|(?:en|de)crypt|secure|sign|tokens|auth|sig|signature|salt|hmac|session|sid|seed|community|licen[cs]e|pin|cred)$/;
const LOGIN =
  /^(?:(?:add)?login|logon|signin|unlock|auth|authenticate|creds|credentials?|connect|connection|wifi|superuser)$/;

const KIND_OF_KEY =
  /^(?:api|access|secret|private|priv|sign(?:ing)?|encrypt(?:ion)?|enc|decryption|crypto|cipher|aes|hmac|jwt|licen[cs]e|product|activation|master|auth|authentication|account|subscription|app|application|client|consumer|admin|service|role|shared|preshared|session|deploy|write|server|storage|recovery|unseal|webhook|integration|ingest|functions|wifi|wpa|wep|sdk|security|developer|md5)$/;
/** Two words that tell more than either does. */
const PAIRS: [pair: RegExp, telling: Telling][] = [
  [
    /^(?:seed|recovery|secret|pass|backup) phrase$|^(?:pin|access|pass|door|unlock|recovery|backup) codes?$/,
    "password",
  ],
  [/^(?:snmp|ro|rw) community$|^(?:wifi|wpa|wep|shared|preshared) key$|^key (?:string|content)$/, "password"],
  [/^(?:auth|authorization|verification|security|otp|mfa|fa) code$|^session id$|^connect sid$/, "secret"],
  [/^secure string$/, "password"],
  [/^(?:log|sign) in$/, "login"],
  [/^(?:basic|http|proxy|x|npm|redis|registry) auth$|^(?:amz|goog|hub) signature$|^\w+ salt$/, "secret"],
];
/** After the telling word, these leave it the name of the secret itself. */
const SAME_THING =
  /^(?:\d+|v|value|val|string|str|text|plain|plaintext|clear|raw|data|base|b|hex|bytes|enc|encoded|encrypted|hash|wo|prod|production|dev|test|staging|live|local|default|old|new|current|confirm|confirmation|admin|root|db|primary|secondary)$/;
/** And these make it the name of something about the secret. */
const ABOUT =
  /^(?:file|path|dir|url|uri|endpoint|name|id|arn|ref|header|prefix|type|kind|mode|method|ttl|length|len|size|count|limit|usage|env|var|helper|sock|stdin|policy|error|message|label|regex|pattern|expiry|expires|version|algorithm|provider|format|scope|commit|sha|user|username|host|port|command|cmd|hint|prompt|placeholder|code|word|board|down|up|press)s?$/;

export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

function tellingOfWord(word: string, previous: string): Telling | undefined {
  const pair = `${previous} ${word}`;
  const paired = PAIRS.find(([pattern]) => pattern.test(pair))?.[1];
  if (paired) return paired;
  if (
    /^(?:public|pub|primary|foreign|cache|idempotency) key| pub(?:lic)?keys?$|^(?:next|page|max|cancellation|design) token|^(?:single|multi|two) pass$/.test(
      pair,
    )
  )
    return undefined;
  if (PASSWORD.test(word)) return "password";
  if (SECRET.test(word) || (/^keys?$/.test(word) && KIND_OF_KEY.test(previous))) return "secret";
  return HINT.test(word) ? "hint" : LOGIN.test(word) ? "login" : undefined;
}

/** `before` is the word in front, for a name with a space in it such as "API key". */
export function tellingOf(name: string, before = ""): Telling | undefined {
  const words = wordsOf(name);
  const all = words.map((word, index) => tellingOfWord(word, words[index - 1] ?? before.toLowerCase()));
  const last = all.findLastIndex(Boolean);
  const rest = words.slice(last + 1);
  if (last < 0 || rest.some((word) => ABOUT.test(word))) return undefined;
  const own = all[last];
  if (rest.every((word) => SAME_THING.test(word))) return own === "hint" && all.includes("password") ? "secret" : own;
  if (own === "login") return own;
  return own === "hint" ? undefined : /^[A-Z\d_]+$/.test(name) ? "secret" : "hint";
}

export const isAboutSecret = (name: string): boolean => wordsOf(name).some((word) => ABOUT.test(word));

export const isLoginName = (name: string): boolean =>
  /(?:log|sign) ?in$/i.test(name) || wordsOf(name).some((word) => LOGIN.test(word));

const MAX_SIDE = 60;
const IN_NAME = /[\w-]/;
/** Inflected languages put an ending on the word. */
const ENDING = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hebrew}_]{0,12}/uy;

export function* namesIn(text: string): Generator<Name> {
  let end = 0;
  for (const { 0: stem, 1: password, 2: secret, index } of text.matchAll(STEM)) {
    if (index < end) continue;
    let start = index;
    while (start > Math.max(end, index - MAX_SIDE) && IN_NAME.test(text.charAt(start - 1))) start--;
    end = index + stem.length;
    if (password || secret) {
      ENDING.lastIndex = end;
      const ending = ENDING.exec(text)?.[0] ?? "";
      // A short stem also stands within English words, as in "enclave" and "oracle".
      const isWithinWord = /^[a-z]{1,6}$/i.test(stem) && /[a-z]$/i.test(text.charAt(index - 1)) && /^[a-z]/.test(stem);
      if (/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hebrew}]/u.test(stem)) end += ending.length;
      if (!isWithinWord) yield { text: text.slice(start, end), start, end, telling: password ? "password" : "secret" };
      continue;
    }
    while (end < index + MAX_SIDE && IN_NAME.test(text.charAt(end))) end++;
    while (text.charAt(end - 1) === "-") end--;
    const name = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 16), start).match(/([A-Za-z]+)[ .]$/)?.[1];
    const telling = /^identified/i.test(stem) ? "password" : tellingOf(name, before);
    if (telling) yield { text: name, start, end, telling };
  }
}

const set = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const GRAMMAR = set(`
  a an the this that these those it its my your our their his her i you we they he she me us them is are was were be
  been being am do does did has have had can cannot could may might must shall should will would not no never and or but
  nor if then else when while where which who what why how as at by for from in into of off on onto out over per to up
  via with within without about after before again also always already still just only here there now too very so than
  all any each every some both either more most less other another same such please below above
  der die das ist nicht ein und le la les est pas un une de du et el es en los del por para não um uma il di non не
`);

const USUAL = set(`
  string str text bytes byte int integer number float bool boolean char varchar unknown void object array list dict map
  true false null nil none undefined yes empty optional option option any never symbol function func fn def lambda async
  await new const let var return self cls typeof throw raise yield import export class type interface struct enum
  value val values data input output result response res request req args arg argv opts options params param props
  config cfg conf settings env ctx context body form payload item entry row record field fields name names id user users
  username login email mail host port url uri path file dir database db account client server service app api admin's
  raw plain plaintext clear hash digest cipher code current old next prev previous first last other default temp tmp
  error err ok okay fail failure success valid invalid wrong correct incorrect right bad good fine weak strong short long
  safe unsafe secure insecure blank unset set hidden visible shown known given present absent mandatory necessary public
  private sent kept read write lost gone stolen forgotten random unique different simple easy hard case sensitive
  reset change update check match mismatch manager prompt policy strength length rule rules expiry recovery store storage
  entry box page screen dialog modal flow logic support auth access grant header cookie query flag flags variable
  parameter argument property attribute column table method helper handler provider source format pattern example
  placeholder redacted masked todo tbd ask file basic bearer digest oauth bcrypt scrypt argon keychain vault stdin
  include omit same-origin inherit auto always manual local remote global custom standard normal test tests mock
  confirm submit button label title message description hint help info warning status state count total limit usage
  like something anything nothing everything whatever somewhere instead too though anymore yet later today
  falsch richtig leer incorrecta incorrecto incorreta errata requis obligatoire
`);

const DERIVED = /^[a-z]{3,}(?:ed|ing|ly|tions?|sions?|ments?|ity|ness|[ai]ble|less|ive|ous)$/;

export const isGrammar = (word: string): boolean => GRAMMAR.has(word.toLowerCase());

export const isUsual = (word: string): boolean => isGrammar(word) || USUAL.has(word.toLowerCase());

/** In a sentence, "expired" and "authentication" are known by their endings. */
export const isUsualInProse = (word: string): boolean => isUsual(word) || DERIVED.test(word.toLowerCase());
