// Which argument of an interpreter is its script.

import { baseName, firstLine } from "../../../../util/text";

export type Language = "shell" | "python" | "javascript" | "other";

/** Undefined stands for a word that is not known before the command runs. */
export type Words = (string | undefined)[];

export const SCRIPT_NAME = /\.(sh|bash|zsh|fish|ps1|cmd|bat|py|rb|pl|php|lua|[cm]?[jt]s)$/i;

const LANGUAGES: [Language, program: RegExp, extension: RegExp, inline: RegExp][] = [
  ["shell", /^((ba|z|da|k)?sh|source|\.)$/, /\.(ba|z)?sh$/, /^-[a-z]*c$/],
  ["python", /^(python[\d.]*|py)$/, /\.py$/, /^-c$/],
  ["javascript", /^(node|bun|deno|tsx|ts-node|zx)$/, /\.[cm]?[jt]s$/, /^(-e|-p|--eval|eval)$/],
  ["other", /^(pwsh|powershell|ruby|perl|php|lua|fish)$/, /^$/, /^-(c|e|r|command|encodedcommand)$/i],
];
/** These start the program or script that follows their own words. */
const RUNNER = /^(uv|poetry|pipenv|pdm|npx|bunx|pnpm|yarn|bundle|mise)$/;
const RUNNER_WORD = /^(run|exec|dlx|x)$/;
const TAKES_VALUE =
  /^(-[rWXo]|-[eu]+o|--(with|with-requirements|python|extra|group|package|require|import|loader|env-file|config|tsconfig|project)|-(executionpolicy|ep|windowstyle))$/i;
/** After these, the script is a module, the input, or in another folder. */
const HIDES_SCRIPT = /^(-m|-s|-|-C|--(directory|cwd|dir|prefix|filter))$/;

function programOf(word: string): string {
  return baseName(word).replace(/\.exe$/i, "");
}

export function languageOf(path: string, text: string): Language {
  const named = text.startsWith("#!") ? firstLine(text).trim().split(/[\s/]/) : [];
  const found = LANGUAGES.find(
    ([, program, extension]) => extension.test(path) || named.some((one) => program.test(one)),
  );
  return found?.[0] ?? "other";
}

export type Start = { script: string; isDirect: boolean; args: Words } | { code: string; language: Language };

/** What a simple command starts, if that is a script or code of its own. */
export function startOf([name, ...args]: Words): Start | undefined {
  if (name === undefined) return undefined;
  const [language, , , inline] = LANGUAGES.find(([, program]) => program.test(programOf(name))) ?? [];
  if (!language && !RUNNER.test(programOf(name)))
    return name.includes("/") ? { script: name, isDirect: true, args } : undefined;
  for (let index = 0; index < args.length; index++) {
    const [word, ...rest] = args.slice(index);
    if (word === undefined || HIDES_SCRIPT.test(word)) return undefined;
    if (language && inline?.test(word)) return rest[0] === undefined ? undefined : { code: rest[0], language };
    if (TAKES_VALUE.test(word)) index++;
    else if (word.startsWith("-") || RUNNER_WORD.test(word)) continue;
    else if (SCRIPT_NAME.test(word) || (word.includes("/") && (language === "shell" || language === "python")))
      return { script: word, isDirect: false, args: rest };
    else return language || word.includes("/") ? undefined : startOf([word, ...rest]);
  }
  return undefined;
}
