// What people said and did to put the agent right in one session.

/** A call by what it does, so that it can be told again in another session. */
export interface Deed {
  kind: "command" | "path" | "tool";
  /** The first words of a command, a changed file from the checkout's root, or a tool. */
  name: string;
  tool: string;
  /** The key that was given a new value in that file, where the person named it. */
  setting?: string;
  /** How many of its habits, the widest first, the agent had shown just before. */
  usual?: number;
}

/** Something that a person typed or did once the agent was at work. Its texts are not masked. */
export interface Remark {
  at: number;
  round: string;
  kind: "asked" | "refused" | "interrupted" | "undone";
  /** The start of what they typed, and its words with spaces between them. Both are empty where they said nothing. */
  text: string;
  words: string;
  /** What they refused, interrupted, undid or told the agent to do another way. */
  stopped?: Deed[];
  /** What the agent then did that it had not just done. */
  did?: Deed[];
  /** It did nothing else of note, and had not offered to do that. */
  isAll?: true;
  /** What came before and after it shows that they found fault with the work, whatever the words mean. */
  objects?: true;
  /** A program may have sent it: it came with an attachment of that program's, or is long. */
  mayBeTemplate?: true;
  /** What would not have been needed, had the agent got it right at once. */
  rounds: number;
  cost: number;
}

export interface Remarks {
  list: Remark[];
  /** The marks of the habits that the agent showed without being asked, with spaces between them. */
  unasked: string;
  /** Likewise, of those that a rule or a hook stopped. */
  blocked?: string;
  /** The words of the first prompt, where it is short. */
  task?: string;
  changesFiles: boolean;
}
