import type { HookMoment } from "../enforcement";
import type { Behavior } from "../health";

/** An action that a rule could deny. A path is from the project's folder. With `isStart`, any words may follow. */
export type Forbidden =
  | { kind: "shell"; tool: string; command: string; isStart?: boolean }
  | { kind: "read" | "edit" | "write"; path: string; isGlob?: boolean }
  | { kind: "tool"; tool: string };

/** A harness's permission rules. `rules` is one or more of them as one text. */
export interface Denials {
  file: string;
  /** Leaves out an action that no rule can name exactly. */
  spell(actions: Forbidden[]): string;
  /** The file's text with those of the rules that it lacks. Throws where either is malformed. */
  add(text: string, rules: string, behavior?: Behavior): string;
  /** The file's text without these rules. */
  remove(text: string, rules: string, behavior: Behavior): string;
  matcher(rules: string, project: string): (tool: string, input: () => unknown) => boolean;
}

/** A hook that refuses the first command of a session that starts so, and gives the advice. */
export interface Reminder {
  tool: string;
  start: string;
  advice: string;
}

export interface ReminderHooks {
  file: string;
  script(reminder: Reminder): { path: string; text: string };
  /** The file's text with an entry that runs the script. Throws where it is malformed. */
  add(text: string, reminder: Reminder): string;
}

/** The hook of enforced rules. `script` is a copy of the file `built` of dist/, and reads its rules from `data`. */
export interface RuleHook {
  file: string;
  built: string;
  script: string;
  data: string;
  /** The tool that runs commands. */
  shell: string;
  /** The file's text with those entries that it lacks. Throws where it is malformed. */
  add(text: string, moments: HookMoment[]): string;
  /** The file's text without the hook's entries for any other moments. */
  keepOnly(text: string, moments: HookMoment[]): string;
}

export interface InstructionFiles {
  /** The first of these that exists is loaded. The first of all is made, unless `fresh` names another. */
  names: string[];
  fresh?: string;
  /** The files that a text has loaded with it, as it spells them, and whether it says nothing else. */
  imports?(text: string): { targets: string[]; isPointer: boolean };
}

/** Where a harness's projects keep what they have learned. Paths are from the project's folder. */
export interface LessonHome {
  newLintRules: string;
  newPitfalls: string;
  /** Where such files usually are. */
  folders: string[];
  instructions: InstructionFiles;
  denials?: Denials;
  hooks?: ReminderHooks;
  ruleHook?: RuleHook;
  memory?: {
    file: string;
    /** Later lines are not sent. */
    maxLines: number;
  };
}

/** For a harness with no places of its own. */
export const PLAIN_HOME: LessonHome = {
  newLintRules: "rules.json",
  newPitfalls: "pitfalls.md",
  folders: [".", "docs"],
  instructions: { names: ["AGENTS.md"] },
};
