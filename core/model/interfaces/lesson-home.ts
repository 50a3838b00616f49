/** An action that a rule could deny. A path is from the project's folder. */
export type Forbidden =
  { kind: "shell"; tool: string; command: string } | { kind: "read" | "edit" | "write"; path: string };

/** A harness's deny rules. `rules` is one or more of them as one text. */
export interface Denials {
  file: string;
  /** Leaves out an action that no rule can name exactly. */
  spell(actions: Forbidden[]): string;
  /** The file's text with those of the rules that it lacks. Throws where either is malformed. */
  add(text: string, rules: string): string;
  matcher(rules: string, project: string): (tool: string, input: () => unknown) => boolean;
}

/** Where a harness's projects keep what they have learned. Paths are from the project's folder. */
export interface LessonHome {
  newLintRules: string;
  newPitfalls: string;
  /** Where such files usually are. */
  folders: string[];
  denials?: Denials;
  memory?: {
    file: string;
    /** Later lines are not sent. */
    maxLines: number;
  };
}
