// An older transcript lacks the instruction files that its requests had. They are inferred from the files of that time.

import type { Piece } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import type { Unlogged } from "../../model/interfaces/harness";
import type { Round } from "../../model/rounds";
import type { Thread } from "../../model/session";
import { filesAt, type Setting, type Snapshot } from "../../model/snapshots";
import { bodyStart } from "../../util/markdown-file";
import { remembered } from "../../util/memo";
import type { Row } from "./outline";

/** Their groups count down, so that they keep their numbers as the conversation grows. */
export const isUnlogged = ({ group }: Piece): boolean => group < 0;

/** Where some instruction files would have stood. */
export interface Inferred {
  atStart: boolean;
  /** The results after which one is loaded. Left out where all are there from the start. */
  onReading?(row: Row): boolean;
}

export class UnloggedInstructions {
  private readonly settings = new Map<number, Setting>();
  private readonly standing = new Map<string, HarnessFile[]>();
  private readonly loaded = new Map<string, HarnessFile[]>();

  constructor(
    private readonly rules: Unlogged,
    private readonly snapshots: Snapshot[],
    private readonly session: { project: string | null; threads: Thread[] },
  ) {}

  /** Those that a thread has from its start, where the client read them at that time. */
  atStart(at: number, thread: string): HarnessFile[] {
    const agent = this.session.threads.find(({ id }) => id === thread)?.agent;
    return remembered(this.standing, `${at} ${agent}`, () => this.rules.atStart(this.settingAt(at), agent));
  }

  private onReading(at: number, path: string): HarnessFile[] {
    return remembered(this.loaded, `${at} ${path}`, () => this.rules.onReading(path, this.settingAt(at)));
  }

  /** Undefined where no file of that time passes the test. */
  among(
    test: (file: HarnessFile) => boolean,
    at: number,
    thread: string,
    targetOf: (call: string) => string | undefined,
  ): Inferred | undefined {
    const setting = this.settingAt(at);
    const files = setting.files.filter(test);
    if (files.length === 0) return undefined;
    const opening = this.atStart(at, thread).filter(test);
    if (opening.length === files.length) return { atStart: true };
    const isLate = (file: HarnessFile): boolean => test(file) && !opening.includes(file);
    const loads = (path: string | undefined): boolean => path !== undefined && this.onReading(at, path).some(isLate);
    return {
      atStart: opening.length > 0,
      onReading: (row) => row.type === "entry" && row.role === "user" && (row.calls ?? []).map(targetOf).some(loads),
    };
  }

  /** The round's pieces, with each file where it would have stood. */
  addTo(pieces: Piece[], { instructionsAt: at, thread }: Round): Piece[] {
    if (at === undefined) return pieces;
    const seen = new Set(pieces.flatMap(({ source }) => (source.kind === "instructions" ? source.path : [])));
    let group = -1;
    const asPieces = (files: HarnessFile[], message: number | undefined): Piece[] =>
      files.flatMap(({ path, text }): Piece[] => {
        const sent = text.slice(bodyStart(text));
        if (seen.has(path) || sent.trim() === "") return [];
        seen.add(path);
        const source = { kind: "instructions", path } as const;
        return [{ text: sent, source, certainty: "inferred", part: "messages", message, group: group-- }];
      });
    const opening = asPieces(this.atStart(at, thread), 0);
    return pieces.flatMap((piece, index) => {
      const { kind, path } = piece.source;
      const loaded = kind === "tool_result" && path ? this.onReading(at, path) : [];
      const isFirst = piece.part === "messages" && pieces[index - 1]?.part !== "messages";
      return [...(isFirst ? opening : []), piece, ...asPieces(loaded, piece.message)];
    });
  }

  /** A copy from after that time may have lines that were written later. */
  private settingAt(at: number): Setting {
    return remembered(this.settings, at, () => ({
      project: this.session.project,
      files: filesAt(this.snapshots, at).filter(({ isLater }) => !isLater),
    }));
  }
}
