// A finding's fix in each of its forms: the files as they would be, and what it would have done. Each throws what stands in its way.

import type { LoadFact } from "../../../../model/facts";
import { BEHAVIORS, type Behavior, type Finding } from "../../../../model/health";
import type { Forbidden, LessonHome } from "../../../../model/interfaces/lesson-home";
import type { Session } from "../../../../model/session";
import { MASK } from "../../../../util/masked-text";
import { errorMessage } from "../../../../util/text";
import type { FileChange, FindingForm, Lesson, LessonEdits, Trial } from "../lesson";
import { pitfallEntry, ruleProbe } from "../proposals";
import { isOrdinary } from "../signs";
import { type Probe, runTrial } from "../trial";
import { markdownText, type Wording } from "../wording";
import { triggerFor } from "./advice";
import { type HasFailed, habitProbe, summedUp, untried, withFailures, workedIn } from "./attempts";
import { correctionOf, onlyPointsTo, withLines } from "./correction";
import { withInstruction } from "./instruction";

/** The world outside, as far as a fix needs it. */
export interface Workplace {
  /** Its mechanisms are those that every harness with the habit obeys. */
  home: Pick<LessonHome, "denials" | "hooks">;
  load: LoadFact;
  /** The project's recorded sessions, the earliest first. */
  history(): Iterable<Session>;
  hasFailed: HasFailed;
  /** The whole path of one that is given from the project's folder. */
  pathOf(name: string): string;
  read(path: string): string;
  /** The finding's own file. Undefined where that is not the project's to change. */
  ownFile?: string;
  /** As few files as every harness with the habit loads one of. */
  instructions: string[];
  pitfalls: { path: string; isLoaded: boolean };
  /** Masks a text with the secrets of the finding's sessions, and of one more. */
  mask(text: string, session?: string): string;
}

export interface Case {
  finding: Finding;
  edits: LessonEdits;
  words: Wording;
  around: Workplace;
  /** The calls that show its habit. Undefined where no call does. */
  attempts?: Trial;
}

export type Fix = Pick<Lesson, "pattern" | "trigger" | "line" | "trial"> & { changes: FileChange[]; why: string };

function changed({ around }: Case, path: string, change: (before: string) => string): FileChange {
  try {
    const before = around.read(path);
    return { path, before, after: change(before) };
  } catch (error) {
    throw new Error(`${path}: ${errorMessage(error)}`);
  }
}

export function tried({ finding: { habit }, around }: Pick<Case, "finding" | "around">, probe: Probe): Trial {
  return runTrial(
    around.history(),
    "pattern",
    habit && !habit.isRefused ? withFailures(probe, around.hasFailed) : probe,
  );
}

function asText({ finding, attempts }: Case): Trial {
  return attempts?.times ? summedUp(attempts, "applied to", Boolean(finding.habit?.isRefused)) : untried(finding);
}

/** The line may hold a secret of the user's own, over which no mask must be written. */
function chosenLine({ edits: { line }, around }: Case, drafted: string): string {
  if (line === undefined || line === drafted) return drafted;
  if (line.includes(MASK) || around.mask(line) !== line) throw new Error("The line holds what looks like a secret.");
  return line;
}

/** A line that causes the habit, or one that asks for what is left undone all the same. */
function hasLine({ finding: { habit, cause, line }, around }: Case): boolean {
  const isProse = /\.(md|mdc|markdown|txt)$/i.test(around.ownFile ?? "");
  if (!habit || habit.kind === "hook") return false;
  return isProse && line !== undefined && (cause !== undefined || habit.kind === "omission");
}

function correction(own: Case): Fix {
  const { finding, words, around, attempts } = own;
  const { habit, cause, repair, line: at } = finding;
  const path = around.ownFile;
  const repaired = repair?.kind === "replace" ? repair : undefined;
  if (path && repaired) {
    const old =
      around
        .read(path)
        .split("\n")
        [repaired.line - 1]?.replace(/^\ufeff|\r$/g, "") ?? "";
    const drafted = repaired.after.includes(MASK) ? old : old.replace(repaired.before, () => repaired.after);
    const line = chosenLine(own, drafted);
    const changes = [changed(own, path, (before) => withLines(before, new Map([[repaired.line, line]])))];
    return { changes, line, why: "The repair needs no judgement.", trial: asText(own) };
  }
  if (!path || !habit || !at || !hasLine(own))
    throw new Error("No line of the project's instructions is known to cause it.");
  const note = markdownText(words.rightWay);
  if (around.read(path).includes(note)) throw new Error("This fix is there already.");
  // What works at times is not replaced, but warned of.
  const instead = attempts && workedIn(attempts) > 0 ? undefined : habit.instead;
  const isDead =
    cause && habit.kind === "path" && habit.error && !finding.wayOut && !(attempts && workedIn(attempts) > 0);
  if (isDead && !own.edits.rightWay && onlyPointsTo(around.read(path), at, habit.did)) {
    const line = chosenLine(own, "");
    const changes = [changed(own, path, (before) => withLines(before, new Map([[at, line]])))];
    const why = "The line only points to what is not there, so it is removed. Edit it if you know where that went.";
    return { changes, line, why, trial: asText(own) };
  }
  const isNamed = !cause || cause.text.includes(habit.did) || habit.kind !== "command";
  const drafted = correctionOf(around.read(path), at, { ...habit, instead }, isNamed ? note : `Exception: ${note}`);
  const line = chosenLine(own, drafted.line);
  const changes = [
    changed(own, path, (before) => withLines(before, new Map([...drafted.examples, [drafted.at, line]]))),
  ];
  const reasons: [boolean, string][] = [
    [!cause, "The line is there and is not followed, so it now says when it applies."],
    [drafted.isReplaced, "The line names what fails, so it now names what worked in its place."],
    [
      isNamed,
      "The line asks for what fails, and no replacement is sure, so it gets a warning. Edit it if you know one.",
    ],
    [true, "The line is a general rule that fails only in this case, so it gets an exception."],
  ];
  const why = reasons.find(([holds]) => holds)?.[1];
  const more = drafted.examples.size > 0 ? " Other lines that teach the failing form are corrected with it." : "";
  return { changes, line, why: `${why}${more}`, trial: asText(own) };
}

function refusedActions({ finding: { habit }, attempts }: Case): Forbidden[] {
  if (!habit?.isRefused || habit.did.includes(MASK) || !attempts?.times) return [];
  const { kind, did, tool } = habit;
  if (kind === "tool") return [{ kind, tool: did }];
  if (kind === "command" && tool) return [{ kind: "shell", tool, command: did, isStart: true }];
  const isInProject = !/^(?:[/~]|\w:|\.\.\/)/.test(did);
  return kind === "path" && isInProject ? [{ kind: "edit", path: did.replace(/\/$/, "/**"), isGlob: true }] : [];
}

const RULE_FORMS: Record<Behavior, { effect: string; why: string }> = {
  deny: { effect: "stopped", why: "A deny rule is enforced by the client, whatever the model wants." },
  ask: { effect: "asked about", why: "An ask rule leaves each call to you, in every mode, as some are wanted." },
  allow: { effect: "applied to", why: "An allow rule lifts the prompts for these calls, and for no others." },
};

function permission(own: Case): Fix {
  const { finding, edits, around } = own;
  const { denials } = around.home;
  const named = BEHAVIORS.find((behavior) => edits.pattern?.startsWith(`${behavior}:`));
  const given = edits.pattern?.slice(named ? named.length + 1 : 0).trim();
  const offered = [finding, ...(finding.also ?? [])].flatMap((place) => place.rules?.texts ?? []);
  const rules = given || offered.join(", ") || denials?.spell(refusedActions(own));
  if (!denials || !rules)
    throw new Error("This finding has no action that a rule should name. Give the rule as the pattern.");
  const trial = tried(own, ruleProbe(denials, rules, around.load));
  const isWanted = workedIn(trial) > 0 || (finding.habit?.kind === "command" && isOrdinary(finding.habit.did));
  const behavior = named ?? finding.rules?.behavior ?? (isWanted && !given ? "ask" : "deny");
  const path = around.pathOf(finding.rules?.file ?? denials.file);
  const { effect, why } = RULE_FORMS[behavior];
  return {
    changes: [changed(own, path, (before) => denials.add(before, rules, behavior))],
    pattern: `${behavior}: ${rules}`,
    why,
    trial: summedUp(trial, effect, true),
  };
}

function hook(own: Case): Fix {
  const { finding, edits, words, around, attempts } = own;
  const { habit } = finding;
  const { hooks } = around.home;
  const start = edits.pattern?.trim().replace(/\s+/g, " ") || (habit?.kind === "command" ? habit.did : "");
  if (!hooks || !habit?.tool || habit.kind !== "command" || start.includes(MASK))
    throw new Error("A hook is drafted only for a command, and for an agent whose hooks Reins can write.");
  const reminder = { tool: habit.tool, start, advice: words.rightWay };
  const script = hooks.script(reminder);
  const trial =
    attempts && start === habit.did ? attempts : tried(own, habitProbe({ ...habit, did: start }, around.load));
  return {
    changes: [
      changed(own, around.pathOf(script.path), (before) => {
        if (before !== "") throw new Error("This hook is there already.");
        return script.text;
      }),
      changed(own, around.pathOf(hooks.file), (before) => hooks.add(before, reminder)),
    ],
    pattern: start,
    why: "A hook stops the command, once in a session, and tells the agent the way out. It costs no tokens until then.",
    trial: summedUp(trial, "applied to", Boolean(habit.isRefused)),
  };
}

function pitfall(own: Case): Fix {
  const { finding, edits, words, around } = own;
  const { path, isLoaded } = around.pitfalls;
  const sign = finding.habit && triggerFor(finding.habit);
  const before = around.read(path);
  const { after, pattern, trigger, probe } = pitfallEntry({ edits, load: around.load, path, before }, words, sign);
  const isOwn = probe && pattern !== sign?.pattern;
  return {
    changes: [{ path, before, after }],
    pattern,
    trigger,
    why: isLoaded
      ? "The agent reads the project's pitfalls, and an entry's trigger lets Reins tell you when it comes back."
      : "The agent reads this file only if an instruction names it. An entry's trigger lets Reins tell you when it comes back.",
    trial: isOwn ? summedUp(tried(own, probe), "fired at", false) : asText(own),
  };
}

function instruction(own: Case): Fix {
  const line = chosenLine(own, `- ${markdownText(own.words.rightWay)}`);
  return {
    changes: own.around.instructions.map((path) => changed(own, path, (before) => withInstruction(before, line))),
    line,
    why: "A line in this file is sent at the start of every session.",
    trial: asText(own),
  };
}

export const FIXES: Record<FindingForm, (own: Case) => Fix> = { correction, permission, hook, pitfall, instruction };

/** The forms that need nothing more from the user, the strongest first. */
export function formsFor(own: Case): FindingForm[] {
  const { finding, around, attempts } = own;
  const { habit, repair, rules } = finding;
  const { denials, hooks } = around.home;
  const isCommand = habit?.kind === "command" && Boolean(attempts?.times) && !habit.did.includes(MASK);
  const isOfAgent = habit !== undefined && habit.kind !== "hook";
  const fits: [FindingForm, unknown][] = [
    ["correction", repair?.kind === "replace" ? around.ownFile : hasLine(own)],
    ["permission", denials && (rules || denials.spell(refusedActions(own)))],
    ["hook", hooks && isCommand && habit.tool && !habit.isRefused && finding.wayOut && !habit.isBlocked],
    ["pitfall", isCommand],
    ["instruction", isOfAgent],
  ];
  return fits.flatMap(([form, isFit]) => (isFit ? form : []));
}
