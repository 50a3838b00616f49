// The languages that are highlighted, and how a text's own is told.

import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import markdown from "highlight.js/lib/languages/markdown";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { baseName } from "@/core/util/text";

/** The grammar takes any `log`, `type` or `test` for a command, in the middle of a path or a flag too. */
const plainerBash: typeof bash = (highlighter) => ({
  ...bash(highlighter),
  keywords: { $pattern: "[\\w./-]+", keyword: "if then else elif fi for while until do done case esac function" },
});

/** Rules and skills open with front matter, whose last line the grammar takes for a heading. */
const markdownWithFrontMatter: typeof markdown = (highlighter) => {
  const grammar = markdown(highlighter);
  const frontMatter = { begin: /(?<![\s\S])---\n/, end: /^---$/, subLanguage: "yaml" };
  return { ...grammar, contains: [frontMatter, ...grammar.contains] };
};

/** With the file endings and fence names that stand for each, besides its own name. */
export const LANGUAGES = [
  { name: "bash", grammar: plainerBash, also: ["sh", "zsh", "shell", "bashrc", "zshrc"] },
  { name: "c", grammar: c, also: ["h", "cc", "cpp", "cxx", "hpp"] },
  { name: "csharp", grammar: csharp, also: ["cs"] },
  { name: "css", grammar: css, also: ["scss", "less"] },
  { name: "diff", grammar: diff, also: ["patch"] },
  { name: "go", grammar: go, also: ["golang"] },
  { name: "ini", grammar: ini, also: ["toml", "cfg", "env", "properties"] },
  { name: "java", grammar: java, also: [] },
  { name: "json", grammar: json, also: ["jsonc", "jsonl", "ipynb"] },
  { name: "kotlin", grammar: kotlin, also: ["kt", "kts"] },
  { name: "markdown", grammar: markdownWithFrontMatter, also: ["md", "mdx", "mdc"] },
  { name: "python", grammar: python, also: ["py", "pyi"] },
  { name: "ruby", grammar: ruby, also: ["rb", "gemfile"] },
  { name: "rust", grammar: rust, also: ["rs"] },
  { name: "sql", grammar: sql, also: [] },
  {
    name: "typescript",
    grammar: typescript,
    also: ["ts", "tsx", "mts", "cts", "javascript", "js", "jsx", "mjs", "cjs"],
  },
  { name: "xml", grammar: xml, also: ["html", "htm", "svg", "vue", "svelte"] },
  { name: "yaml", grammar: yaml, also: ["yml"] },
];

/** By a file's path, or by the name after a fence. */
export function languageOf(pathOrName: string | undefined): string | undefined {
  const ending = baseName(pathOrName ?? "")
    .replace(/.*\./s, "")
    .toLowerCase();
  return LANGUAGES.find(({ name, also }) => name === ending || also.includes(ending))?.name;
}

const PRINTS_ONE_FILE = /^(?:cat|head|tail|sed -n|nl)\s[^|&;<>\n]*?([^\s|&;<>'"]+)['"]?$/;
const MAX_COMMAND_CHARS = 400;

/** Of what a tool gave back, where the command or the output's first characters leave little doubt. */
export function languageOfOutput(output: string, command = ""): string | undefined {
  if (output.startsWith("diff --git ")) return "diff";
  if (/^(\[\s*)?\{\s*"/.test(output)) return "json";
  return command.length < MAX_COMMAND_CHARS ? languageOf(command.match(PRINTS_ONE_FILE)?.[1]) : undefined;
}
