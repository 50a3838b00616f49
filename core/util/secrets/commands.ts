// Passwords that a command or a protocol takes by a one-letter flag or by their place, so that no name tells of them.

import { isCode, isHex, isMixed, isNoValue, looksGenerated } from "./named/looks";
import { valueAt } from "./named/value-at";
import { type Find, leadAt } from "./vocabulary";

const WORD = String.raw`[^\s|;&]{1,200} +`;
const USER = String.raw`["']?[^\s:%"'/]{0,100}`;

/** Programs, and what stands between each and the password. */
const PROGRAMS: [programs: string, before: string][] = [
  ["mysql\\w*|mariadb[\\w-]*|7za?|(?:un)?rar", "-h?p(?! )"],
  [
    "sshpass|mongo\\w*|login|cqlsh|hydra|evil-winrm|influx|cypher-shell|beeline|rdesktop|import|unlock-keychain",
    "-p ?",
  ],
  ["sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_\\w+|ssh-keygen|security", "-P ?"],
  ["redis-(?:cli|benchmark)|valkey-cli", "-a "],
  ["ldap\\w+|add-(?:generic|internet)-password", "-w ?"],
  ["ssh-keygen", "-N "],
  ["openssl (?:enc|aes[\\w-]*)", "-[kK] "],
  ["snmp\\w+", "-[cAX] ?"],
  ["curl|https?|wget|xh", `(?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])${USER}:`],
  ["smbclient|rpcclient|winexe", `(?:-U ?|--user[ =])${USER}%`],
  ["lftp", `-u ${USER},`],
  ["sqlplus|rman|expdp|impdp|sqlldr", String.raw`["']?[\w=]{1,40}/`],
  ["xfreerdp|psexec|signtool|cmdkey|schtasks", "(?:/r?p(?:ass)?[: ]|-p )"],
  ["net use", `/user:${WORD}(?!/)`],
  ["htpasswd", String.raw`(?:-\w{0,4}n\w{0,4} +${WORD}|-\w{0,4}b\w{0,4} +(?:-\w{1,4} +){0,3}${WORD}${WORD})`],
  ["net user|add_user|change_password|wpa_passphrase", `(?<=(?:user|word|phrase) )${WORD}(?!/)`],
  ["mysqladmin", "password "],
];
const FORMS = [
  ...PROGRAMS.map(
    ([programs, before]) =>
      new RegExp(String.raw`\b(${programs})(?:\.exe)?(?: (?:[^\n|;&]|\\\n){0,300}?)?? ${before}`, "g"),
  ),
  // It is piped in.
  /\b(?:echo|printf)(?: -[ne]{1,2}| ['"]%s(?:\\n)?['"])? (?=[^\n|]{3,200}(?:\n[^\n|]{3,200})?\| ?[^\n|]{0,200}?(sudo -\w{0,3}S|-stdin|passwd|kinit|secret (?:create|set|put)|with-token|passphrase-fd|cryptsetup))(?:["']?\w{1,32}:)?/g,
  /\b(sudo -S|passwd|-stdin|with-token)\b[^\n]{0,100}<<< ?(?:["']?\w{1,32}:)?/g,
  /\b(?:echo(?: -n)?|printf) ["']?[\w.@-]{1,60}:(?=[^\n|]{3,200}\| ?(base64))/g,
  /\b(btoa|b64encode)\(b?["'][\w.@-]{1,60}:/g,
  /(?:^|[>"] ?|\d )(AUTH)(?: (?:PLAIN|default))? (?!LOGIN)/gm,
  /\b[a-zA-Z]\d{1,4} (LOGIN) \S{1,100} /g,
  /\b(login)[ \t]+\S{1,100}\s{1,20}password[ \t]+/g,
  /\b(snmp-server community|pre-shared-key(?: ascii-text)?|isakmp key|(?:tacacs|radius)-server key) (?:[067] )?/g,
  /\b(user|SETUSER) \S{1,60} on (?:\S{1,60} ){0,5}?>/g,
  /::(add-mask)::/g,
  /\b(jdbc):oracle:\w{1,10}:\w{1,60}\//g,
];
/** Other programs have these flags too, but not all for a password. */
const ANY_PROGRAM = new RegExp(` (-[pPwkt] |-u ${USER}:)`, "g");
const PORT_OR_PATH = /^[\d.:]+(?:\/\w+)?$|\//;

export function* commandSecretsIn(text: string): Generator<Find> {
  for (const form of [...FORMS, ANY_PROGRAM])
    for (const { 0: lead, 1: program = "", index } of text.matchAll(form)) {
      const found = valueAt(text, index + lead.length);
      const isOracle = /^(?:sql[pl]|rman|..pdp|jdbc)/.test(program);
      const value = isOracle ? found?.text.replace(/@[^@]*$/, "") : found?.text;
      if (!found || !value || isNoValue(value) || /^-|^\$[a-z_]+$/i.test(value)) continue;
      const isSure = !PORT_OR_PATH.test(value) && !/\s/.test(value) && !isCode(value) && isMixed(value);
      const isLikely =
        looksGenerated(value) || (isHex(value) && value.length < 40) || /[!@#$%^&*]|^[A-Z].*\d\d/.test(value);
      if (form !== ANY_PROGRAM || (isSure && isLikely && value.length >= 8))
        yield {
          kind: "secret",
          value,
          clue: `password of ${form === ANY_PROGRAM ? "a command" : program}`,
          lead: leadAt(text, found.start),
        };
    }
}
