// Turns a rule's checks into a permission rule or a hook: drafts the change, and tries it on history.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { Coverage } from "../../../core/analysis/rules";
import { guardedText } from "../../../core/analysis/rules/guard";
import { occasionsIn } from "../../../core/analysis/rules/judge";
import { momentsOf, mustAsk, obstacleTo, permissionsFor } from "../../../core/analysis/rules/mechanisms";
import { type Entry, ruleAt } from "../../../core/analysis/rules/rule-set";
import type { Enforcement, FileChange } from "../../../core/model/enforcement";
import type { Finding } from "../../../core/model/health";
import { doesJobOf } from "../../../core/rules/evaluator/commands";
import { callDetail } from "../../../core/session/details";
import { groupBy, uniqueBy } from "../../../core/util/collections";
import { MASK } from "../../../core/util/masked-text";
import { maskText } from "../../../core/util/secrets/masker";
import { preview } from "../../../core/util/text";
import { factLoader } from "../../../db/evidence/facts";
import { loadSession } from "../../../db/sessions";
import type { Store } from "../../../db/store/connection";
import { builtFile } from "../../system/built-file";
import { guardedIn, isSameRule, listHolding, mechanisms } from "../health/enforced-rules";
import { ruleSubject } from "../health/rule-subject";
import { scanProject } from "../health/scan-project";
import { changeTo, inFile, sealed } from "./changes";

const EXAMPLES = 3;
const WHY = {
  permission: "A deny rule is enforced by the client, even when you ask for the call yourself.",
  hook: "A hook stops the agent, cites the line and says what to do. It needs only Node.js.",
};
const WHY_ASKING = {
  permission: "The line allows this on request, so an ask rule has the client ask you before each such call.",
  hook: "The line allows this on request, so a hook cites it and asks you before each such call. It needs only Node.js.",
};

/** Whether the permission rules fit each of these recorded calls. */
function deniesAll(store: Store, rules: string, project: string, calls: { session: string; call?: string }[]): boolean {
  const [fits, load] = [mechanisms().denials.matcher(rules, project), factLoader(store)];
  return [...groupBy(calls, ({ session }) => session)].every(([session, own]) =>
    (loadSession(store, session)?.rounds ?? [])
      .flatMap(({ toolCalls }) => toolCalls)
      .filter(({ id }) => own.some(({ call }) => call === id))
      .every((call) => fits(call.tool, () => callDetail(call, load).input)),
  );
}

function failureAskedBy({ path, line, endLine }: Entry, project: string, store: Store): Finding | undefined {
  const { findings, ignored, fixed = [] } = scanProject(project, store);
  return [...findings, ...ignored, ...fixed].find(
    ({ cause, habit, line: at = 0, ...own }) =>
      cause &&
      habit?.kind === "command" &&
      !habit.isRefused &&
      !habit.isBlocked &&
      own.path === path &&
      line <= at &&
      at <= endLine,
  );
}

/** `name` is a rule's id, some of its words, or `FILE:LINE`. It throws what stands in the way, and writes nothing. */
export function draftEnforcement(folder: string, store: Store | undefined, name: string): Enforcement {
  if (!existsSync(folder)) throw new Error(`${folder} is not on this machine, so nothing can be written there.`);
  const subject = ruleSubject(folder, store);
  const { project, history, files } = subject;
  if (realpathSync(project) === realpathSync(homedir()))
    throw new Error("This is your home folder, whose settings would hold for every project.");
  const { entries, surroundings } = new Coverage(subject);
  const entry = ruleAt(entries, name);
  if (typeof entry === "string") throw new Error(entry);
  const { id, path, line, text, checks, compiled } = entry;
  const obstacle = obstacleTo(entry);
  if (obstacle) throw new Error(`${path}:${line} cannot be enforced. ${obstacle}`);
  const failure = store && entry.checkFrom === "text" && failureAskedBy(entry, project, store);
  if (failure)
    throw new Error(
      `${path}:${line} cannot be enforced, as the agent fails when it keeps that line. ${failure.message} Fix the line, or write a check that leaves that command out.`,
    );
  if (maskText(JSON.stringify(checks)).includes(MASK))
    throw new Error(`${path}:${line} cannot be enforced. Its check holds what looks like a secret.`);

  const all = history.sessions.flatMap((past) => {
    const { session, root } = past;
    const own = occasionsIn(past, compiled, surroundings, (call, event) => history.withTexts(session, call, event));
    return own.map((occasion) => ({ ...occasion, session, root }));
  });
  const occasions = uniqueBy(all, ({ root, round, call, isKept }) => [root, round.round, call, isKept].join());
  const stopped = occasions.filter(({ isKept }) => !isKept).sort((a, b) => b.round.at - a.round.at);
  const trial = {
    sessions: history.sessions.length,
    stopped: stopped.length,
    asked: stopped.filter(({ isExcused }) => isExcused).length,
    passed: occasions.length - stopped.length,
    examples: uniqueBy(stopped, ({ root }) => root)
      .slice(0, EXAMPLES)
      .map(({ session, round: { round }, text: said }) => ({
        session,
        round,
        text: preview(history.mask(session, said), 300),
      })),
  };

  const { denials, hook } = mechanisms();
  const asks = mustAsk(entry);
  if (asks && inFile(project, denials.file, (settings) => listHolding(settings, entry))?.behavior === "deny")
    throw new Error(
      `${path}:${line} allows this on request, but a deny rule in ${denials.file} stops it even then. To be asked instead, first run reins rules --unenforce ${id}.`,
    );
  const changed = (file: string, change: (before: string) => string): FileChange => changeTo(project, file, change);
  const { rules: guarded } = inFile(project, hook.data, guardedIn);
  const others = guarded.filter((rule) => !isSameRule(rule, entry));
  const asHook = (): FileChange[] => {
    const source = files.find((file) => file.name === path)?.text.split("\n")[line - 1] ?? "";
    const own = { id, path, line, source: source.trim(), text, checks, compiled, asks };
    const rules =
      others.length < guarded.length ? guarded.map((rule) => (others.includes(rule) ? rule : own)) : [...guarded, own];
    const wanted = rules.flatMap((rule) => rule.checks.flatMap((check) => ("run" in check ? check.run : [])));
    const scripts = Object.entries(surroundings.scripts)
      .filter(([script]) => wanted.some((command) => doesJobOf(["npm", "run", script], command, surroundings)))
      .map(([script, lines]) => [script, lines.map((one) => maskText(one))]);
    const moments = rules.flatMap((rule) => rule.compiled.flatMap(momentsOf));
    // The settings come last, so that they never name a hook that is not there.
    return [
      { ...changed(hook.script, () => readFileSync(builtFile(hook.built), "utf8")), isProgram: true },
      changed(hook.data, () =>
        guardedText({ rules, prefixes: surroundings.prefixes, scripts: Object.fromEntries(scripts) }),
      ),
      changed(hook.file, (before) => hook.keepOnly(hook.add(before, moments), moments)),
    ];
  };
  const rules = others.length === guarded.length && permissionsFor(compiled, denials, hook.shell);
  const suffices = rules && (!store || deniesAll(store, rules, project, stopped));
  const by = suffices ? "permission" : "hook";
  const drafted = suffices
    ? [changed(denials.file, (before) => denials.add(before, rules, asks ? "ask" : "deny"))]
    : asHook();
  return { rule: { id, path, line, text }, by, asks, why: (asks ? WHY_ASKING : WHY)[by], trial, ...sealed(drafted) };
}
