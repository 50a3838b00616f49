// What a command line is for, told from its programs. A rough reading is enough, and must work for any shell.

import type { Purpose } from "../../model/fingerprints";
import { baseName } from "../../util/text";

const MAX_COMMAND = 2000;

const LAUNCHER = /^(\w+=.*|\d+[sm]?|sudo|env|time|timeout|command|exec|npx|bunx|do|then|while|until|if|!)$/;
/** These take any name as an argument, and run no check whatever that name is. */
const HANDLES_FILES =
  /^(cd|ls|cat|head|tail|less|wc|find|tree|[ef]?grep|rg|sed|awk|diff|echo|printf|git|gh|rm|mv|cp|mkdir|touch|chmod|which|test|for|curl|wget|jq|tee|stat|export|source|open|kill|pkill|pgrep|kubectl)$/;
const CHECKER =
  /^(pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|tsc|eslint|biome|ruff|flake8|pylint|mypy|pyright|rubocop|shellcheck|clippy|vet|make)$/;
const CHECK_WORD =
  /(?:^|:)(?:run[_-]?)?(?:tests?|specs?|e2e|lint|build|(?:type-?)?check|verify|validate|compile|ci)(?:$|[^a-z])|[._-](?:tests?|spec)\.\w{1,4}$|lint$/i;
const WAITING =
  /^(?:sleep|start-sleep|wait|watch|ps|pgrep|jobs|squeue|tail .{0,200}(?:log|out|output)\b|gh (?:run|pr checks)|kubectl (?:get|rollout|logs|wait)|docker (?:compose )?(?:ps|logs)|systemctl (?:status|is-active)|(?:curl|wget) .{0,300}\b(?:healthz?|status|ready)\b)(?: |$|\W)/i;
const EDITING = /^(?:(?:sed|perl) (?:\S+ ){0,2}-\w{0,2}i|patch\b|git apply\b|cat ?>)/;
const PRINTING =
  /^(?:(?:echo|printf|true|:|exit 0|sleep 0|write-(?:output|host))(?: |$)|#|(?:python3?|node|ruby|perl) -[ce] (?:print|console\.log|puts)\0?(?:'[^']*'|"[^"]*"|\d+)\0*$)/i;
const READING =
  /^(?:ls|cat|head|tail|wc|nl|tree|pwd|[ef]?grep|rg|find(?!.* -(?:delete|exec|ok|fp|fls))|sed -n [\d,$p\0]+(?= [^-]|$)|git (?:status|diff|log|show|blame|ls-files)(?!.* --output)|get-content|get-childitem|select-string)(?: |$)/i;
/** With one of these, what is printed comes from somewhere or goes somewhere. */
const EXPANDS_OR_REDIRECTS = /[$`<>*]|%\w+%/;

/** Each simple command as its words, from its program on. Quoted text and a here-document are not commands. */
export function simpleCommands(command: string): string[][] {
  const [code = ""] = command.slice(0, MAX_COMMAND).split("<<", 1);
  return code
    .replace(/"[^"]{0,2000}"|'[^']{0,2000}'/g, (quoted) => quoted.slice(1, -1).replace(/[\s;&|()]/g, "\0"))
    .split(/[;&|\n()]/)
    .flatMap((part) => {
      const words = part.split(/\s/).filter(Boolean);
      const start = words.findIndex((word) => !LAUNCHER.test(word));
      return start < 0 ? [] : [words.slice(start)];
    });
}

/** Whether it is named like a check. */
export function runsCheck(words: string[]): boolean {
  const names = words.filter((word) => !/^-|\0|>/.test(word)).map(baseName);
  if (HANDLES_FILES.test(names[0] ?? "") || names.some((name) => /^(install|add)$/.test(name))) return false;
  return names.slice(0, 4).some((name) => CHECKER.test(name) || CHECK_WORD.test(name));
}

function onlyReads(command: string, lines: string[]): boolean {
  const code = command.replace(/\d?> ?(?:\/dev\/null|&\d)|'[^']*'|"[^"$`]*"/g, "");
  return (
    command.length <= MAX_COMMAND &&
    !/[<>`]|\$\(/.test(code) &&
    lines.some((line) => READING.test(line)) &&
    lines.every((line) => READING.test(line) || /^(?:(?:cd|echo|true)(?: |$)|(?:sort|\d)$)/.test(line))
  );
}

export function commandPurpose(command: string): Purpose {
  const commands = simpleCommands(command);
  const lines = commands.map((words) => words.join(" "));
  const main = lines.filter((line) => !/^(cd|head|tail|\d)\b/.test(line));
  const only = (program: RegExp): boolean => main.length > 0 && main.every((line) => program.test(line));
  return {
    checks: commands.some(runsCheck),
    waits: lines.some((line) => WAITING.test(line)),
    edits: lines.some((line) => EDITING.test(line)),
    showsEdits: only(/^git (?:diff|status)\b/),
    probes: only(/^(?:ls|stat|test|which|type)\b/),
    reads: onlyReads(command, lines),
    idles:
      only(PRINTING) &&
      command.length <= MAX_COMMAND &&
      !lines.some((line) => /^(head|tail)\b/.test(line)) &&
      !EXPANDS_OR_REDIRECTS.test(command.replace(/\d?> ?(?:\/dev\/null|&\d)/g, "")),
    sleeps: /^(start-)?sleep$/i.test(commands.findLast(([program]) => program !== "echo")?.[0] ?? ""),
  };
}

/** The same of a tool, by the plain words in its name. Turning a page or pressing a key is meant to be repeated. */
export function toolPurpose(tool: string): Purpose {
  const name = tool.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_.-]/g, " ");
  const sleeps = /\b(wait|sleep)\b/i.test(name);
  return {
    checks: /\b(run (tests?|checks?|build)|lint|typecheck|diagnostics)\b/i.test(name),
    waits: sleeps || /\b(poll|status|output|logs|scroll|next|press|stdin)\b/i.test(name),
    reads: /^(?:grep|glob|rg|ls|list (?:dir|directory|files)|grep files)$/i.test(name),
    sleeps,
  };
}
