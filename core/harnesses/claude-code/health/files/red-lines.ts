// The prohibitions in a harness's text that a deny rule could enforce. One with a condition ("unless asked", "in CI")
// is left out, since a deny rule would forbid more than the text does.

import type { HarnessFile } from "../../../../model/evidence";
import { globsOf } from "../../common/instruction-files";
import { type ProseLine, proseLines, withoutBullet } from "./prose";

export interface RedLine {
  path: string;
  line: number;
  text: string;
  /** Deny rules that would enforce it, such as `Bash(git push --force *)`. */
  rules: string[];
}

const NEVER =
  /\b(?:never|do not|don['’]t|(?:must|shall|should) not|mustn['’]t|not allowed to|forbidden to|forbidden|prohibited|banned)\b|禁止|严禁|不要|不得|绝不能?|不许|不准|不允许|[切请]勿/gi;
const MANNER =
  "ever|directly|manually|by hand|yourself|here|at all|in this (?:repo|repository|project)|under any circumstances|直接|手动|手工|擅自";
const VERBS = {
  run: "run|execute|invoke|运行|执行",
  use: "use|pass|使用|用",
  edit: "(?:hand-)?edit|modify|change|touch|write to|overwrite|修改|编辑|改动|更改|手改|改",
  read: "read|open|读取|查看",
};
const VERB = Object.values(VERBS).join("|");
const CODE = "`[^`]+`";
const STATEMENT = new RegExp(
  `^[\\s:：]*(?:(?:${MANNER})\\s*)*((?:(?:${VERB})(?:,? or |, |/| and |或|、)?)*)\\s*(?:(?:${MANNER}|the|any|anything|generated|files?|in|under|inside)\\s+)*` +
    `(${CODE}(?:(?:[\\s,/、或和]|or|and|nor)+${CODE})*)(.*)`,
  "i",
);
/** What may follow without narrowing it: the end of the clause, a reason, or what to do instead. */
const NO_MORE = new RegExp(
  `^(?:\\s|${MANNER}|files?|director(?:y|ies)|folders?|commands?|flags?|文件夹?|目录|命令|[下中里]的(?:任何)?)*(?:$|[.!,;:(—–|。！，；：（]|-+ |as |because |since )`,
  "i",
);
const CONDITION =
  /\b(?:unless|without|except|until|when(?:ever)?|while|if|before|after|during|only|alone|bare)\b|除非|未经|除了|如果|[时前后][，,]|^(?:in|for|on|inside) (?!this )|^在/i;
const FORCE_PUSH = /^[\s:：]*(?:(?:use|do|使用)\s*)?(?:force[- ]push(?:es|ing)?|强制推送|强推)(.*)/i;
const BRANCH = "`?(?:main|master|develop|trunk|production)`?";
const PUSH_TO_BRANCH = new RegExp(
  `^\\s*(?:directly |直接 ?)?(?:commit (?:or|and) )?(?:push|推送)(?: directly)? ?(?:to|到) ?(?:the )?(${BRANCH}(?:(?:,| or |/|或| )+${BRANCH})*)(?: branch(?:es)?| ?分支)?(.*)`,
  "i",
);
const ONTO_BRANCH = new RegExp(
  `^\\s*(?:to|onto|on|到) ?(?:the )?(${BRANCH}(?:(?:,| or |/|或| )+${BRANCH})*)(?: branch(?:es)?| ?分支)?(.*)`,
  "i",
);
/** A command or path that is plainly one, though it has no backticks. */
const UNQUOTED = new RegExp(
  `${CODE}|(?<=(?:${VERB}|files in|never) ?)(?<![\\w./-])((?:(?:git|npm|yarn|pnpm|pip|terraform|kubectl) (?:push|reset|rebase|clean|stash|publish|install|apply|destroy|delete)\\b|rm(?= -))(?: --?\\w[\\w-]*)*|\\.env\\b(?:\\.\\w+)?|[\\w.-]+/(?:[\\w.-]+/)*(?:[\\w-]+\\.\\w+\\b|(?![\\w*]))|[\\w-]+\\.(?:json|lock|ya?ml|toml)\\b)`,
  "gi",
);
const PASSIVE =
  /^(`[^`]+`) (?:is (?:strictly )?(?:forbidden|prohibited|banned)|must (?:never|not) be (run|used|edit(?=ed)|modif(?=ied))(?:i?ed)?)\b/i;
const UNLESS_ASKED =
  /,? (?:without (?:first )?(?:asking(?: me| the user)?(?: first)?|(?:(?:explicit|my|user|the user['’]s) )*(?:permission|approval|confirmation))|unless (?:(?:the user|I|explicitly) )*(?:asked|asks?|requested|requests|told)(?: to| for it| you to| it)?)(?= *(?:$|[.;!*—]))|未经(?:用户|我)?(?:允许|同意|确认|许可)[，,]?/i;
/** As in "`api.ts` is generated: do not edit it". */
const EDIT_OF_IT = new RegExp(`^\\s*(?:(?:${MANNER})\\s*)?(?:${VERBS.edit})(?: it| them)?(.*)`, "i");
const FORBIDDING_LEAD =
  /^[^\p{L}]*(?:(?:you )?(?:never|must not|must never|do not)(?: (?:run|use|edit|modify|touch|read))?|(?:forbidden|prohibited|banned) commands|(?:禁止|严禁)(?:运行|执行|使用|修改)?(?:的?命令)?)(?: (?:these|the following)(?: commands| files)?)?[^\p{L}]*$/iu;
/** After "use", which is said of code too, only these are taken for commands. */
const PROGRAM =
  /^(?:git|gh|npm|npx|yarn|pnpm|bunx?|pip3?|poetry|conda|uv|cargo|docker(?:-compose)?|kubectl|helm|terraform|rm|sudo|chmod|pkill|killall|brew|apt(?:-get)?|mvn|gradle|prisma|psql|sed|curl|wget)(?: |$)|^(?:go|make|python3?) /;
const PLAIN_COMMAND = /^[a-z.][\w./-]*(?: [\w./:=@+-]+)*$/;
const PLAIN_PATH = /^(?=.*[/.])[\p{L}\d_.*/@-]+$/u;

function isVerb(kind: keyof typeof VERBS, verbs: string): boolean {
  return new RegExp(VERBS[kind], "i").test(verbs);
}

function commandRules(command: string, verbs: string, others: string[]): string[] {
  if (command === "--no-verify") return ["Bash(git * --no-verify*)"];
  const isCommand = PLAIN_COMMAND.test(command) && (PROGRAM.test(command) || isVerb("run", verbs));
  if (!isCommand || command.includes("...")) return [];
  // "Never run `pytest`; run `pytest -n 4`" forbids only the bare command.
  const isBare = others.some((other) => other.startsWith(`${command} `)) || / [./]$/.test(command);
  return [isBare ? `Bash(${command})` : `Bash(${command} *)`];
}

function pathRules(written: string, verbs: string): string[] {
  const isMember = /^[a-z]\w*\.(?:[a-z]+[A-Z_]\w*|env|state|current)$/.test(written);
  if (!PLAIN_PATH.test(written) || isMember || /^\/|\.\./.test(written)) return [];
  const path = written.replace(/^(\.\/|\*\*\/)/, "").replace(/\/$/, "/**");
  const tools = [isVerb("read", verbs) && "Read", isVerb("edit", verbs) && "Edit"];
  return tools.flatMap((tool) => (tool ? `${tool}(**/${path})` : []));
}

function spansOf(text: string): string[] {
  return text.split("`").filter((_, index) => index % 2 === 1);
}

function branchesOf(names: string): string[] {
  return names.match(/(?!or\b)\b[a-z]+/g) ?? [];
}

function forcePushRules(tail: string): string[] {
  const [, branches = "", rest = tail] = tail.match(ONTO_BRANCH) ?? [];
  const targets = branches ? branchesOf(branches).map((branch) => `* ${branch}`) : ["*"];
  return NO_MORE.test(rest) ? targets.flatMap((to) => [`Bash(git push --force ${to})`, `Bash(git push -f ${to})`]) : [];
}

/** As "Never run `…`." has it. */
function inUsualForm(text: string): string {
  return text
    .replace(UNQUOTED, (whole, name) => (name ? `\`${name}\`` : whole))
    .replace(PASSIVE, (_, name, verb = "use") => `never ${/^[em]/i.test(verb) ? "edit" : "use"} ${name}`);
}

/** `before` and `rest` are the sentence on either side of the "never". */
function rulesOf(before: string, rest: string, line: string, isScoped: boolean): string[] {
  const afterPush = rest.match(FORCE_PUSH)?.[1];
  if (afterPush !== undefined) return forcePushRules(afterPush);
  const [, branches = "", afterBranches = ""] = rest.match(PUSH_TO_BRANCH) ?? [];
  if (branches && NO_MORE.test(afterBranches))
    return branchesOf(branches).map((branch) => `Bash(git push * ${branch})`);
  const [subject, another] = spansOf(before);
  const isOfSubject = before.startsWith("`") && !another && NO_MORE.test(rest.match(EDIT_OF_IT)?.[1] ?? "other");
  if (subject && isOfSubject) return pathRules(subject, "edit");
  const [, verbs = "", objects = "", tail = ""] = rest.match(STATEMENT) ?? [];
  if (/^`git push (?:--force|-f)`$/.test(objects) && ONTO_BRANCH.test(tail)) return forcePushRules(tail);
  if (!objects || !NO_MORE.test(tail)) return [];
  const named = spansOf(objects).map((span) => span.trim());
  if (isVerb("edit", verbs) || isVerb("read", verbs)) return named.flatMap((path) => pathRules(path, verbs));
  // In a rule for some files, "never use `sudo`" is about what those files may hold.
  if (isScoped && !isVerb("run", verbs)) return [];
  const others = spansOf(line).filter((span) => !named.includes(span));
  return named.flatMap((command) => commandRules(command, verbs, others));
}

function rulesOfLine({ text, lead, headings }: ProseLine, isScoped: boolean): string[] {
  if (!/[`/]|\.\w|push|推|git |npm |rm -/i.test(text)) return [];
  const own = withoutBullet(text);
  const opening = own === text.trim() ? "" : lead || (headings.at(-1) ?? "");
  const inherited = FORBIDDING_LEAD.test(opening) ? `never ${opening.match(new RegExp(VERB, "i"))?.[0] ?? ""} ` : "";
  if (!inherited && own.search(NEVER) < 0) return [];
  const plain = inUsualForm((inherited + own).replace(/(`[^`]*`)|[*❌🚫]+/gu, "$1"));
  if (CONDITION.test(lead)) return [];
  return plain
    .split(/(?<=[.!?]) (?=[A-Z])|[。！]/)
    .filter((sentence) => !CONDITION.test(sentence.replace(/`[^`]*`/g, "")))
    .flatMap((sentence) =>
      [...sentence.matchAll(NEVER)].flatMap(({ 0: word, index }) =>
        rulesOf(sentence.slice(0, index), sentence.slice(index + word.length), plain, isScoped),
      ),
    );
}

/** What is forbidden "unless asked", which an ask rule would enforce. */
export function askedLinesOf(files: HarnessFile[]): RedLine[] {
  return files
    .filter(({ role }) => role === "instructions" || role === "rule")
    .flatMap(({ path, text: source }) =>
      proseLines(source).flatMap((at) => {
        const rules = UNLESS_ASKED.test(at.text)
          ? rulesOfLine({ ...at, text: at.text.replace(UNLESS_ASKED, "") }, false)
          : [];
        return rules.length > 0 ? { path, line: at.line, text: withoutBullet(at.text), rules } : [];
      }),
    );
}

export function redLinesOf(files: HarnessFile[]): RedLine[] {
  return files
    .filter(({ role }) => role === "instructions" || role === "rule")
    .flatMap(({ path, role, text: source }) => {
      const isScoped = role === "rule" && globsOf(source).length > 0;
      const lines = proseLines(source);
      return lines.flatMap((line, index) => {
        // A sentence that is wrapped may have its condition on the next line.
        const next = lines[index + 1];
        const runsOn = next?.line === line.line + 1 && /^\s*[a-z`(]/.test(next.text);
        const whole = runsOn ? { ...line, text: `${line.text} ${next.text.trim()}` } : line;
        const own = rulesOfLine(line, isScoped);
        const rules =
          runsOn && own.length > 0 ? rulesOfLine(whole, isScoped).filter((rule) => own.includes(rule)) : own;
        return rules.length > 0
          ? { path, line: line.line, text: withoutBullet(line.text), rules: [...new Set(rules)] }
          : [];
      });
    });
}
