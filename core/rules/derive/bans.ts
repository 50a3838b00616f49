// The checks of a plain prohibition. One with a condition ("in CI") gets none, since a check would forbid more than the
// text does.

import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../model/evidence";
import type { RuleCheck } from "../../model/rules";
import { remembered } from "../../util/memo";
import { cut, type Passage, spansOf } from "../cut";
import { CONDITION, freeSentences, isNarrowed, withoutCode } from "./setting";

export type Ban = Extract<RuleCheck, { kind: "never-run" | "never-read" | "never-edit" }>;

export const NEVER =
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
/** A list that goes on in words, or in flags in brackets, would be known only in part. */
const NO_FURTHER_ITEM = ",(?:(?= (?:and|never|use|run|it) )|(?![^;—]* or ))|\\((?!`-)";
/** What may follow without narrowing it: the end of the clause, a reason, or what to do instead. */
const NO_MORE = new RegExp(
  `^(?:\\s|${MANNER}|files?|director(?:y|ies)|folders?|commands?|flags?|文件夹?|目录|命令|[下中里]的(?:任何)?)*(?:$|[.!;:—–|。！，；：（]|${NO_FURTHER_ITEM}|-+ |as (?:it|this|that|they) |because |since )`,
  "i",
);
/** "The importer must not edit `a.json`" and "Tests never read `.env`" are about a program, or one of the agent's roles. */
const OTHER_SUBJECT =
  /(?<![\w`])(?!(?:you|we|it|agents?|claude|and|but|so|please|must|shall|should|is|are|\w+ly) )[\w`]*[\w`] (?:(?:must|shall|should|is|are) )?$/i;
/** "Undo it by hand, never `git checkout`" forbids that only as a way to do this one thing. */
const OTHER_WAY = /^(?!(?:always )?(?:use|run) \S+,)[^`]*\w, $|` (?:for|to) [^`]*, $/i;
const OFFERED = /(?<!(?:never|not|n['’]t) )\b(?:use|run|prefer) `[^`]+`(?:(?:,? or |, | ?\/ ?)`[^`]+`)*/gi;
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
export const UNLESS_ASKED =
  /,? (?:without (?:first )?(?:asking(?: me| the user)?(?: first)?|(?:(?:explicit|my|user|the user['’]s) )*(?:permission|approval|confirmation))|unless (?:(?:the user|I|explicitly) )*(?:asked|asks?|requested|requests|told)(?: to| for it| you to| it)?)(?= *(?:$|[.;!*—]))|未经(?:用户|我)?(?:允许|同意|确认|许可)[，,]?/i;
/** As in "`api.ts` is generated: do not edit it". */
const EDIT_OF_IT = new RegExp(`^\\s*(?:(?:${MANNER})\\s*)?(?:${VERBS.edit})(?: it| them)?(.*)`, "i");
const FORBIDDING_LEAD =
  /^[^\p{L}]*(?:(?:you )?(?:never|must not|must never|do not)(?: (?:run|use|edit|modify|touch|read))?|(?:forbidden|prohibited|banned) commands|(?:禁止|严禁)(?:运行|执行|使用|修改)?(?:的?命令)?)(?: (?:these|the following)(?: commands| files)?)?[^\p{L}]*$/iu;
/** As in "These must never be modified:", which has the verb of its list. */
const PASSIVE_LEAD =
  /(?:^|[.!] )[^\p{L}]*(?:they|(?:these|the following)(?: \w+)?|\w+ (?:that|which)) (?:(?:must|should|may|shall) (?:never|not) be|are never) (?:(run|used|read)|edited|modified|changed|touched)[^\p{L}]*$/iu;
/** After "use", which is said of code too, only these are taken for commands. */
export const PROGRAM =
  /^(?:git|gh|npm|npx|yarn|pnpm|bunx?|pip3?|poetry|conda|uv|cargo|docker(?:-compose)?|kubectl|helm|terraform|rm|sudo|chmod|pkill|killall|brew|apt(?:-get)?|mvn|gradle|prisma|psql|sed|curl|wget)(?: |$)|^(?:go|make|python3?) /;
const PLAIN_COMMAND = /^[a-z.][\w./:-]*(?: [\w./:=@+-]+)*$/;
export const PLAIN_PATH = /^(?=.*[/.])[\p{L}\d_.*/@-]+$/u;

function isVerb(kind: keyof typeof VERBS, verbs: string): boolean {
  return new RegExp(VERBS[kind], "i").test(verbs);
}

function neverRun(commands: string[], instead: string[] = []): Ban[] {
  return commands.length > 0 ? [{ kind: "never-run", commands, ...(instead.length > 0 && { instead }) }] : [];
}

function commandPatterns(command: string, verbs: string, others: string[]): string[] {
  if (command === "--no-verify") return ["git * --no-verify"];
  const isCommand = PLAIN_COMMAND.test(command) && (PROGRAM.test(command) || isVerb("run", verbs));
  // A lone `snake_case` name is that of a tool or a function.
  if (!isCommand || command.includes("...") || /^[a-z]+(?:_[a-z]+)+$/.test(command)) return [];
  // "Never run `pytest`; run `pytest -n 4`" forbids only the bare command.
  const isBare = others.some((other) => other.startsWith(`${command} `)) || / [./]$/.test(command);
  return [isBare ? `${command} $` : command];
}

function pathBans(paths: string[], verbs: string): Ban[] {
  const files = paths.flatMap((written) => {
    // With a whole word after its dot, a lone name is as likely a field or a table as a file.
    const isMember = /^[a-z]\w*\.(?:[a-z]+[A-Z_]\w*|env|[a-z]{5,})$/.test(written);
    if (!PLAIN_PATH.test(written) || isMember || /^\/|\.\./.test(written)) return [];
    return `**/${written.replace(/^(\.\/|\*\*\/)/, "").replace(/\/$/, "/**")}`;
  });
  const kinds = (["read", "edit"] as const).filter((verb) => files.length > 0 && isVerb(verb, verbs));
  return kinds.map((verb) => ({ kind: `never-${verb}`, files }));
}

/** "`.so` files" are those whose names end so. */
function asEnding(written: string): string {
  return /^\.(?!env)[\w.]+$/.test(written) ? `*${written}` : written;
}

function branchesOf(names: string): string[] {
  return names.match(/(?!or\b)\b[a-z]+/g) ?? [];
}

function forcePushBans(tail: string): Ban[] {
  const [, branches = "", rest = tail] = tail.match(ONTO_BRANCH) ?? [];
  const targets = branches ? branchesOf(branches).map((branch) => ` * ${branch}`) : [""];
  return NO_MORE.test(rest) ? neverRun(targets.flatMap((to) => [`git push --force${to}`, `git push -f${to}`])) : [];
}

/** As "Never run `…`." has it. */
function inUsualForm(text: string): string {
  return text
    .replace(UNQUOTED, (whole, name) => (name ? `\`${name}\`` : whole))
    .replace(PASSIVE, (_, name, verb = "use") => `never ${/^[em]/i.test(verb) ? "edit" : "use"} ${name}`);
}

/** `before` and `rest` are the sentence on either side of the "never". */
function bansIn(before: string, rest: string, line: string, isScoped: boolean): Ban[] {
  const afterPush = rest.match(FORCE_PUSH)?.[1];
  if (afterPush !== undefined) return forcePushBans(afterPush);
  const [, branches = "", afterBranches = ""] = rest.match(PUSH_TO_BRANCH) ?? [];
  if (branches && NO_MORE.test(afterBranches))
    return neverRun(branchesOf(branches).map((branch) => `git push * ${branch}`));
  const [subject, another] = spansOf(before);
  const isOfSubject = before.startsWith("`") && !another && NO_MORE.test(rest.match(EDIT_OF_IT)?.[1] ?? "other");
  if (subject && isOfSubject) return pathBans([subject], "edit");
  const [, verbs = "", objects = "", tail = ""] = rest.match(STATEMENT) ?? [];
  if (/^`git push (?:--force|-f)`$/.test(objects) && ONTO_BRANCH.test(tail)) return forcePushBans(tail);
  if (!objects || !NO_MORE.test(tail) || (!verbs && OTHER_WAY.test(before))) return [];
  const named = spansOf(objects).map((span) => span.trim());
  if (isVerb("edit", verbs) || isVerb("read", verbs))
    return pathBans(/^ files\b/.test(tail) ? named.map(asEnding) : named, verbs);
  // In a rule for some files, "never use `sudo`" is about what those files may hold.
  if (isScoped && !isVerb("run", verbs)) return [];
  const others = spansOf(line).filter((span) => !named.includes(span));
  const commands = named.flatMap((command) => commandPatterns(command, verbs, others));
  const offered = [...line.matchAll(OFFERED)].flatMap(([spans]) => spansOf(spans));
  return neverRun(
    commands,
    others.filter((other) => offered.includes(other) && PLAIN_COMMAND.test(other) && PROGRAM.test(other)),
  );
}

/** A comment among commands names a package script without backticks. */
function withScriptQuoted(text: string): string {
  return text.replace(/\b(?:use|run) `?([a-z]+(?::[a-z][\w-]*)+)`?/i, "run `$1`");
}

/** A bare "push" that a person may ask for is git's. */
function withoutException(text: string): string {
  const rest = text.replace(UNLESS_ASKED, "");
  return rest === text ? text : rest.replace(/(?<=(?:never|not|n['’]t)\** )push(?=\**(?:$|[.!;]))/i, "run `git push`");
}

/** Undefined unless it forbids the items under it. */
function verbOfLead(lead: string): string | undefined {
  if (FORBIDDING_LEAD.test(lead)) return lead.match(new RegExp(VERB, "i"))?.[0] ?? "";
  const passive = lead.replaceAll("*", "").match(PASSIVE_LEAD);
  return passive ? (passive[1]?.replace(/used/i, "use") ?? "edit") : undefined;
}

/** True if the bans have all that `rest`, the words after a "never", forbids. */
function coversAll(bans: Ban[], rest: string): boolean {
  const named = spansOf(rest.match(STATEMENT)?.[2] ?? "");
  const hasEach = (ban: Ban): boolean => (ban.kind === "never-run" ? ban.commands : ban.files).length >= named.length;
  return bans.length > 0 && bans.every(hasEach) && !/^\s*(?:directly )?commit /i.test(rest);
}

/** `isScoped` is set in a file that is only for some paths. `isWhole` is false if the passage forbids more than `bans`. */
export function bansOf(passage: Passage, isScoped: boolean): { bans: Ban[]; isWhole: boolean } {
  const { kind, text, block, lead, headings } = passage;
  const own = withoutException(kind === "comment" ? withScriptQuoted(text) : text);
  if (!/[`/]|\.\w|push|推|git |npm |rm -/i.test(own)) return { bans: [], isWhole: true };
  const opening = kind === "item" ? lead || (headings.at(-1) ?? "") : "";
  const verb = verbOfLead(opening);
  const inherited = verb === undefined ? "" : `never ${verb} `;
  if (!inherited && own.search(NEVER) < 0) return { bans: [], isWhole: true };
  if (isNarrowed(passage)) return { bans: [], isWhole: false };
  const plain = (words: string): string => inUsualForm(words.replace(/(`[^`]*`)|[*❌🚫]+/gu, "$1"));
  const whole = plain(inherited + own);
  const clauses = freeSentences(whole.split(/(?<=[.!?]) (?=[A-Z])|[。！]/))
    .filter((sentence) => !CONDITION.test(sentence.replace(/`[^`]*`/g, "")))
    .flatMap((sentence) =>
      [...sentence.matchAll(NEVER)].map(({ 0: word, index }) => {
        const [before, rest] = [sentence.slice(0, index), sentence.slice(index + word.length)];
        return { rest, bans: OTHER_SUBJECT.test(before) ? [] : bansIn(before, rest, plain(block), isScoped) };
      }),
    );
  const covered = clauses.filter(({ bans, rest }) => coversAll(bans, rest));
  return {
    bans: clauses.flatMap(({ bans }) => bans),
    isWhole: covered.length === [...withoutCode(whole).matchAll(NEVER)].length,
  };
}

export interface BanningLine extends Pick<Passage, "line" | "text"> {
  passage: Passage;
  bans: Ban[];
  /** An ask rule would enforce it, where a deny rule would forbid too much. */
  isUnlessAsked: boolean;
}

/** A project's sessions have much the same files. */
const known = new LRUCache<string, BanningLine[]>({ maxSize: 4_000_000, sizeCalculation: (_, key) => key.length });

/** `scope` has the globs of a file that is only for some paths. */
export function bansInFile({ role, text: source }: HarnessFile, scope: string[]): BanningLine[] {
  if (role !== "instructions" && role !== "rule") return [];
  return remembered(known, `${scope.length} ${source}`, () =>
    cut(source).passages.flatMap((passage) => {
      const { kind, line, text } = passage;
      const bans = kind === "comment" ? [] : bansOf(passage, scope.length > 0).bans;
      return bans.length > 0 ? { line, text, passage, bans, isUnlessAsked: UNLESS_ASKED.test(text) } : [];
    }),
  );
}
