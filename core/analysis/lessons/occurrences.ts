// Where a session broke a project's lint rules, or set off its pitfalls' triggers.

import stripAnsi from "strip-ansi";
import type { ToolCall } from "../../model/calls";
import { succeeded } from "../../model/calls";
import type { LoadFact } from "../../model/facts";
import type { Round } from "../../model/rounds";
import type { Session } from "../../model/session";
import { linesToMatch } from "../../rules/evaluator/lines";
import { patternsIn } from "../../rules/evaluator/patterns";
import { callDetail } from "../../session/details";
import { once } from "../../util/collections";
import { isWithin } from "../../util/recorded-paths";
import { baseName, preview } from "../../util/text";
import { actionOf, changeOf, type LessonCall, lessonPath, stepsOf } from "./calls";
import { offences, type Place, violations, violationText } from "./lint";
import type { LintRule } from "./lint-rules";
import { findInTime, isRunaway } from "./patterns";
import type { Pitfall } from "./pitfalls";
import type { ProjectLessons, Sourced } from "./project-lessons";
import { type TriggerKind, triggerCheck } from "./triggers";

/** A call that broke a rule or set off a trigger, with the first few lines that did. */
interface Finding {
  rule?: Sourced<LintRule>;
  pitfall?: Sourced<Pitfall>;
  label: string;
  excerpts: string[];
}

export type Occurrence = Finding & { round: Round; call: ToolCall };

const MAX_EXCERPTS = 5;

function isOn(rule: LintRule): boolean {
  return !patternsIn(rule).some(isRunaway);
}

/** The file of a call as a lesson sees it. One that is kept in the session's subfolder names files from there. */
type Locate = (step: LessonCall, lesson: Sourced<object>) => Place | undefined;

function locator(session: Session): Locate {
  const { project, root } = session;
  const subfolder = project === null ? undefined : lessonPath(session, project);
  return ({ path }, { source }) => {
    if (project === null || path === undefined) return undefined;
    if (!subfolder || subfolder === "." || !isWithin(project, source.path)) return { project: root ?? project, path };
    return isWithin(subfolder, path) ? { project, path: path.slice(subfolder.length + 1) } : undefined;
  };
}

function brokenRules(step: LessonCall, locate: Locate, { rules }: ProjectLessons, load: LoadFact): Finding[] {
  const { path, kind, call } = step;
  if (path === undefined || kind === "read" || !succeeded(call) || rules.length === 0) return [];
  const change = changeOf(step, load);
  const broken = findInTime(rules.filter(isOn), (rule) => {
    const place = locate(step, rule);
    return place ? [{ rule, label: place.path, lines: violations(rule, place, change) }] : [];
  });
  return broken
    .filter(({ lines }) => lines.length > 0)
    .map(({ rule, label, lines }) => ({
      rule,
      label,
      excerpts: lines.slice(0, MAX_EXCERPTS).map((line) => preview(violationText(rule, label, line.trim()), 300)),
    }));
}

/** What a read or a search shows is a file's content, not something that happened. */
export function outputLines({ call, kind }: LessonCall, load: LoadFact): string[] {
  if (kind !== "shell" && !call.failed && call.outcome !== "denied") return [];
  const { fullOutput, result = "" } = callDetail(call, load);
  return linesToMatch(stripAnsi(fullOutput ?? result));
}

export function commandLines({ call, kind }: LessonCall, load: LoadFact): string[] {
  const action = kind === "shell" ? actionOf(call, load) : undefined;
  return action?.kind === "shell" ? linesToMatch(action.command.replace(/\\\r?\n/g, " ")) : [];
}

function setOff(step: LessonCall, locate: Locate, { pitfalls }: ProjectLessons, load: LoadFact): Finding[] {
  const { call, kind } = step;
  if (call.outcome !== "ran" && call.outcome !== "denied") return [];
  const texts: Record<TriggerKind, (pitfall: Sourced<Pitfall>) => string[]> = {
    command: once(() => commandLines(step, load)),
    output: once(() => outputLines(step, load)),
    path: (pitfall) => [(kind !== "read" && locate(step, pitfall)?.path) || []].flat(),
  };
  const checks = pitfalls
    // A command that prints the file, or writes an entry into it, holds the very words of the trigger.
    .filter(
      (pitfall) =>
        pitfall.triggers.length > 0 &&
        !texts.command(pitfall).some((line) => line.includes(baseName(pitfall.source.path))),
    )
    .flatMap((pitfall) =>
      pitfall.triggers.map((trigger) => ({ pitfall, ...trigger, lines: texts[trigger.on](pitfall) })),
    );
  return findInTime(
    checks.filter(({ lines }) => lines.length > 0),
    ({ pitfall, on, pattern, lines }) => {
      const check = triggerCheck({ on, pattern });
      const own =
        on === "path" ? lines.flatMap((path) => offences(check, { on: "edit", path })) : offences(check, { on, lines });
      return own.length > 0
        ? [{ pitfall, label: on, excerpts: own.slice(0, MAX_EXCERPTS).map((line) => preview(line)) }]
        : [];
    },
  );
}

export function occurrencesIn(session: Session, load: LoadFact, lessons: ProjectLessons): Occurrence[] {
  if (lessons.rules.length === 0 && lessons.pitfalls.every(({ triggers }) => triggers.length === 0)) return [];
  const locate = locator(session);
  const found = stepsOf(session, load).flatMap((step) =>
    [...brokenRules(step, locate, lessons, load), ...setOff(step, locate, lessons, load)].map((finding) => ({
      ...finding,
      round: step.round,
      call: step.call,
    })),
  );
  return found.filter(({ rule }) => !rule || isOn(rule));
}
