// Coverage for instructions: which rules are kept, and which are broken.

import type { Example } from "../../model/health";
import type { Breach, JudgedRule, Rule, RuleCheck, RuleProblem, Rules, RuleTrial } from "../../model/rules";
import type { Surroundings } from "../../rules/evaluator";
import type { Tooling } from "../../rules/evaluator/commands";
import { type CompiledCheck, patternsIn } from "../../rules/evaluator/patterns";
import { sum } from "../../util/collections";
import { estimateTokens, preview } from "../../util/text";
import { isRunaway, matches, runawayProblem } from "../lessons/patterns";
import { compile, parseCheck } from "./checks";
import { type Counted, countAll } from "./count";
import { type RuleHistory, standingOf, wordingIn } from "./history";
import { RuleLineage, type TextVersion } from "./identity";
import { keptOccasions } from "./kept-verdicts";
import { CHECKS_FILE, type Entry, isInstructions, type RuleSource, ruleAt, ruleSet } from "./rule-set";
import { fileOf, touchedBy } from "./sections";

export interface RuleSubject {
  /** The repository's root, with slashes. */
  project: string;
  files: RuleSource[];
  /** The text of `reins.json`. */
  config: string;
  /** Of the instruction files, today's among them. */
  versions: TextVersion[];
  tooling: Omit<Tooling, "prefixes">;
  history: RuleHistory;
}

const EXAMPLES = 3;
const ANY_RULE: Entry = {
  id: "",
  path: "",
  line: 0,
  endLine: 0,
  text: "",
  checks: [],
  compiled: [],
  wordings: [{ key: "", text: "", since: 0, isAlike: true }],
  isScoped: false,
  isOnRequest: false,
  isTimeless: true,
};

function runawaysIn(checks: CompiledCheck[]): { line: number; message: string }[] {
  return checks.flatMap(patternsIn).filter(isRunaway).map(runawayProblem);
}

function prefixOf(check: RuleCheck): string[] {
  return check.kind === "run-with" && check.commands.includes("*") && check.prefix ? [check.prefix] : [];
}

export class Coverage {
  readonly entries: Entry[];
  /** What the evaluator is given, here and in a hook. */
  readonly surroundings: Surroundings;
  private readonly lineage: RuleLineage;
  private readonly problems: RuleProblem[];

  constructor(private readonly subject: RuleSubject) {
    const { project, files, config, versions, tooling } = subject;
    this.lineage = new RuleLineage(versions);
    ({ entries: this.entries, problems: this.problems } = ruleSet(files, config, this.lineage));
    const prefixes = this.entries.flatMap(({ checks }) => checks.flatMap(prefixOf));
    this.surroundings = { ...tooling, prefixes, project, matches };
  }

  report(): Rules {
    const { project, files, history } = this.subject;
    const { sessions } = history;
    const counted = countAll(this.entries, history, this.lineage, this.surroundings);
    const problems = [...this.problems];
    const rules = this.entries.map((entry) => {
      const runaways = runawaysIn(entry.compiled);
      const path = entry.checkFrom === CHECKS_FILE ? CHECKS_FILE : entry.path;
      for (const { line, message } of runaways)
        problems.push({ path, line, message: `The check of "${preview(entry.text, 60)}" is off. ${message}` });
      const own = runaways.length > 0 ? { ...entry, checks: [], compiled: [] } : entry;
      return this.ruleOf(own, counted(own));
    });
    const isTouched = touchedBy(sessions, this.surroundings);
    const ofFile = (name: string): Rule[] => rules.filter(({ path }) => path === name);
    return {
      project,
      sessions: sessions.length,
      from: sessions[0]?.vitals.startedAt,
      to: sessions.at(-1)?.vitals.endedAt,
      files: files.map((file) => {
        const shown = fileOf(file, ofFile(file.name), sessions, isTouched);
        return isInstructions(file) ? shown : { ...shown, sections: [] };
      }),
      rules,
      problems,
    };
  }

  /** Undefined where no rule has a check. A fork has the breaches of the rounds that it copied too. */
  breachesIn(history: RuleHistory): Breach[] | undefined {
    const checked = this.entries.filter(({ compiled }) => compiled.length > 0);
    if (checked.length === 0) return undefined;
    const counted = countAll(checked, history, this.lineage, this.surroundings);
    return checked.flatMap((entry) => {
      const { id, path, line, text, checks, compiled } = entry;
      const rule = { id, path, line, text: preview(text, 300), kind: checks[0]?.kind };
      const { breaches } = counted(entry);
      if (runawaysIn(compiled).length > 0) return [];
      return breaches
        .toReversed()
        .map(({ session, at: _at, ...own }) => ({ ...own, rule, text: preview(history.mask(session, own.text), 300) }));
    });
  }

  /** Lint rules and pitfalls raise alerts, and are left out. */
  judged(): JudgedRule[] {
    const { history } = this.subject;
    const entries = this.entries.filter(({ compiled, isTimeless }) => compiled.length > 0 && !isTimeless);
    const counted = countAll(entries, history, this.lineage, this.surroundings, keptOccasions);
    return entries.flatMap((entry) => {
      const { id, path, line, text, checks, compiled, wordings } = entry;
      const [{ occasions }, latest] = [counted(entry), wordings.at(-1)];
      if (runawaysIn(compiled).length > 0) return [];
      const sessions = history.sessions.flatMap((past) => {
        const at = past.vitals.endedAt;
        const had = past.windows.map((_, window) => standingOf(entry, past, { window, at }, this.lineage).wording);
        return had.some((own) => own?.isAlike) ? { session: past.session, isOutdated: !had.includes(latest) } : [];
      });
      return {
        id,
        path,
        line,
        place: `${path}:${line}`,
        text,
        checks,
        sessions,
        occasions: occasions.map(({ wording, excuse, ...own }) => ({ ...own, isOutdated: wording !== latest })),
        change: wordings.length > 1 ? { changedAt: latest?.since, commit: latest?.commit } : undefined,
      };
    });
  }

  /** `rule` is an id, some of its words or `FILE:LINE`. Without one, the draft is tried on all history. */
  trial(draft: unknown, rule?: string): RuleTrial & { check?: RuleCheck } {
    const nothing = { kept: 0, broken: 0, excused: 0, unknown: 0, periods: [], keptExamples: [], brokenExamples: [] };
    const check = parseCheck(draft);
    if (Array.isArray(check)) return { ...nothing, problems: check };
    const [compiled, named] = [compile(check, 0), rule === undefined ? ANY_RULE : ruleAt(this.entries, rule)];
    if (Array.isArray(compiled)) return { ...nothing, problems: compiled };
    if (typeof named === "string") return { ...nothing, problems: [named] };
    const entry = { ...named, compiled: [compiled] };
    const around = { ...this.surroundings, prefixes: [...this.surroundings.prefixes, ...prefixOf(check)] };
    const {
      kept,
      breaches,
      unknown,
      occasions: _all,
      ...rest
    } = countAll([entry], this.subject.history, this.lineage, around)(entry);
    const problems = runawaysIn([compiled]).map(({ message }) => message);
    if (problems.length > 0) return { ...nothing, problems };
    const examples = { keptExamples: this.examples(kept), brokenExamples: this.examples(breaches) };
    return {
      check,
      problems,
      kept: kept.length,
      broken: breaches.length,
      unknown: unknown.length,
      ...rest,
      ...examples,
    };
  }

  private examples<Own extends Example>(all: Own[]): Own[] {
    const { mask } = this.subject.history;
    return all.slice(0, EXAMPLES).map((own) => ({ ...own, text: preview(mask(own.session, own.text), 300) }));
  }

  private ruleOf(entry: Entry, { kept, breaches, excused, unknown, periods }: Counted): Rule {
    const { id, path, line, endLine, text, checks, checkFrom, wordings } = entry;
    const { sessions } = this.subject.history;
    const had = sessions.filter((past) => {
      const at = past.vitals.endedAt;
      return past.windows.some((_, window) => standingOf(entry, past, { window, at }, this.lineage).wording);
    });
    const windows = had.flatMap((past) => past.windows);
    const holding = windows.filter(({ files }) => wordingIn(Object.values(files), wordings, this.lineage));
    const tokens = estimateTokens(text);
    // A ban is kept by doing nothing, so it holds wherever it existed.
    const hasHeld = kept.length > 0 || (had.length > 0 && checks.some(({ kind }) => kind.startsWith("never-")));
    const unbroken = unknown.length > 0 ? "unknown" : hasHeld ? "never_broken" : "never_applied";
    const fared = breaches.length > 0 ? "broken" : unbroken;
    return {
      id,
      path,
      line,
      endLine,
      text,
      check: checks[0] ?? null,
      checks,
      checkFrom,
      status: checks.length === 0 ? "unchecked" : fared,
      kept: kept.length,
      broken: breaches.length,
      excused,
      unknown: unknown.length,
      unknownExamples: this.examples(unknown),
      ignored: breaches.filter(({ wasInWindow }) => wasInWindow === true).length,
      neverSent: breaches.filter(({ wasInWindow }) => wasInWindow === false).length,
      sessions: had.length,
      examples: this.examples(breaches),
      breaches: breaches.map(({ text: _quote, ...where }) => where),
      periods,
      tokens,
      cost: tokens * sum(holding, ({ perToken }) => perToken.cost),
    };
  }
}
