// A lesson in each of its forms: the file as it would be, and how to try it. Each throws what stands in its way.

import type { HarnessFile } from "../../../model/evidence";
import type { LoadFact } from "../../../model/facts";
import type { Denials, LessonHome } from "../../../model/interfaces/lesson-home";
import type { Session } from "../../../model/session";
import { callDetail } from "../../../session/details";
import { appendLines } from "../../../util/file-edits";
import { lineAt } from "../../../util/markdown-file";
import { preview } from "../../../util/text";
import { occurrencesIn } from "../occurrences";
import { type ProjectLessons, projectLessons, runawaysOf } from "../project-lessons";
import { TRIGGER_KINDS } from "../triggers";
import type { Incident } from "./incident";
import type { AlertForm, Lesson, LessonEdits } from "./lesson";
import { withLintRule } from "./lint-entry";
import { pitfallsLanguage, withoutNumber, withPitfall } from "./pitfall-entry";
import { extensionsOf, lintSign, offLimits, type TriggerSign, triggerSign } from "./signs";
import type { Probe } from "./trial";
import { languageOf, markdownText, type Wording, wordingOf } from "./wording";

export interface Brief {
  incident: Incident;
  session: Session;
  edits: LessonEdits;
  home: LessonHome;
  load: LoadFact;
  /** The file that it would go into. */
  path: string;
  before: string;
}

export type Proposal = Pick<Lesson, "after" | "pattern" | "trigger"> & { words: Wording; probe?: Probe };

export function alreadyThere(line: number): Error {
  return new Error(`This lesson is there already, at line ${line}.`);
}

function lessonsIn(path: string, role: HarnessFile["role"], text: string): ProjectLessons {
  return projectLessons([{ path, role, text, scope: "project" }]);
}

/** The entry that a draft adds to the end of its file, read back as the detectors will read it. */
function addedTo(old: ProjectLessons, now: ProjectLessons): ProjectLessons {
  const [problem] = now.problems.slice(old.problems.length);
  if (problem) throw new Error(problem.message);
  const [rules, pitfalls] = [now.rules.slice(old.rules.length), now.pitfalls.slice(old.pitfalls.length).slice(-1)];
  if (rules.length + pitfalls.length === 0)
    throw new Error("An entry at its end would not be read. Is a code fence or a comment left open?");
  return { ...now, rules, pitfalls };
}

function probeOf(added: ProjectLessons, load: LoadFact): Probe {
  return (session) => {
    const found = occurrencesIn(session, load, added);
    const [runaway] = runawaysOf(added);
    if (runaway) throw new Error(runaway.message);
    return found.map(({ call, round, rule, label, excerpts: [first = ""] }) => ({
      id: call.id,
      round: round.id,
      excerpt: rule ? `${label}: ${first}` : first,
    }));
  };
}

function lint({ incident, session, edits, load, path, before }: Brief): Proposal {
  const sign = lintSign(incident);
  const pattern = edits.pattern || sign?.pattern;
  if (!pattern) throw new Error("Nothing in this alert makes a lint rule. Give a pattern for the lines to forbid.");
  const sample = pattern === sign?.pattern ? sign.sample : undefined;
  const words = wordingOf(incident, languageOf(before), edits, sign?.sample);
  const old = lessonsIn(path, "lint_rules", before);
  const extensions = extensionsOf(incident);
  const caught = occurrencesIn(session, load, old).filter(({ call }) => call.id === incident.culprit?.id);
  const twin =
    old.rules.find(
      (rule) =>
        rule.pattern.source === pattern &&
        extensions.every((own) => rule.files.length === 0 || rule.files.some(({ source }) => source.endsWith(own))),
    ) ??
    caught.find(
      ({ excerpts }) => sample && excerpts.some((text) => text.includes(incident.alert.evidence[0]?.text ?? sample)),
    )?.rule;
  if (twin) throw alreadyThere(twin.line);
  const after = withLintRule(before, {
    ...words,
    pattern,
    extensions,
    sample,
    ref: `session ${preview(session.id, 40)}`,
  });
  const added = addedTo(old, lessonsIn(path, "lint_rules", after));
  const bare = added.rules.map((rule) => ({ ...rule, template: undefined }));
  return { after, pattern, words, probe: probeOf({ ...added, rules: bare }, load) };
}

function permission({ incident, edits, home, load, before }: Brief): Proposal {
  const { denials } = home;
  const pattern = edits.pattern || denials?.spell(offLimits(incident));
  if (!denials || !pattern)
    throw new Error("This alert has no action that is safe to deny for good. Give the rule as the pattern.");
  const after = denials.add(before, pattern);
  if (after === before) throw new Error("This lesson is there already.");
  return { after, pattern, words: wordingOf(incident, "en", edits), probe: ruleProbe(denials, pattern, load) };
}

/** The calls that permission rules name. */
export function ruleProbe(denials: Denials, rules: string, load: LoadFact): Probe {
  return ({ rounds, project }) => {
    const isDenied = denials.matcher(rules, project ?? "/");
    return rounds.flatMap(({ id: round, toolCalls }) =>
      toolCalls
        .filter((call) =>
          isDenied(call.tool, () => callDetail({ ...call, refs: { input: call.refs.input } }, load).input),
        )
        .map(({ id, target, outcome }) => ({ id, round, excerpt: target, ran: outcome === "ran" })),
    );
  };
}

function chosenTrigger(
  sign: TriggerSign | undefined,
  edited: string | undefined,
): Omit<TriggerSign, "sample"> | undefined {
  if (edited === undefined || edited === sign?.pattern) return sign;
  if (/[\r\n]/.test(edited)) throw new Error("A trigger's pattern must be on one line.");
  const named = TRIGGER_KINDS.find((kind) => edited.startsWith(`${kind}:`));
  const pattern = named ? edited.slice(named.length + 1).trim() : edited.trim();
  return pattern === "" ? undefined : { on: named ?? sign?.on ?? "command", pattern };
}

export function pitfallEntry(
  { edits, load, path, before }: Pick<Brief, "edits" | "load" | "path" | "before">,
  words: Wording,
  sign: TriggerSign | undefined,
  related?: string,
): Proposal {
  const trigger = chosenTrigger(sign, edits.pattern);
  const after = withPitfall(before, { ...words, trigger, related });
  const old = lessonsIn(path, "pitfalls", before);
  const added = addedTo(old, lessonsIn(path, "pitfalls", after));
  const title = withoutNumber(added.pitfalls[0]?.title ?? "");
  const twin = old.pitfalls.find(
    (own) =>
      withoutNumber(own.title) === title ||
      own.triggers.some(({ on, pattern }) => on === trigger?.on && pattern.source === trigger.pattern),
  );
  if (twin) throw alreadyThere(twin.line);
  return { after, pattern: trigger?.pattern, trigger: trigger?.on, words, probe: trigger && probeOf(added, load) };
}

function pitfall(brief: Brief): Proposal {
  const { incident, edits, before } = brief;
  const { kind, known, source } = incident.alert;
  if (kind === "known-pitfall")
    throw new Error(`This pitfall is written down already: ${known?.name ?? source?.path}.`);
  const sign = triggerSign(incident);
  return pitfallEntry(brief, wordingOf(incident, pitfallsLanguage(before), edits, sign?.sample), sign, known?.name);
}

function memory({ incident, edits, home, before }: Brief): Proposal {
  if (edits.pattern) throw new Error("A memory has no pattern.");
  const words = wordingOf(incident, languageOf(before), edits, triggerSign(incident)?.sample);
  const head = `**${markdownText(words.title)}**`;
  if (before.includes(head)) throw alreadyThere(lineAt(before, before.indexOf(head)));
  const text = [words.symptom, words.cause, words.rightWay].map(markdownText).join(" ");
  const followsList = /^[-*] /.test(before.trimEnd().split("\n").at(-1) ?? "");
  const after = appendLines(before, `- ${head} — ${text}`, followsList ? 1 : 2);
  const sent = home.memory?.maxLines ?? 0;
  if (after.trimEnd().split("\n").length > sent) throw new Error(`It is full: only its first ${sent} lines are sent.`);
  return { after, words };
}

export const PROPOSALS: Record<AlertForm, (brief: Brief) => Proposal> = { lint, permission, pitfall, memory };
