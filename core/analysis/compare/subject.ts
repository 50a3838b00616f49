// One of the two sessions, and its texts without what differs between any two runs.

import type { Fact } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { MAIN_THREAD, type Session } from "../../model/session";
import { type Snapshot, snapshotsOf } from "../../model/snapshots";
import type { SessionContexts } from "../../session/context/session-contexts";
import { withSlashes } from "../../util/recorded-paths";
import { escapeRegExp } from "../../util/text";

const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const SCRATCH =
  /(?:(?:\/private)?(?:\/var\/folders\/[\w+-]{1,40}\/[\w+-]{1,60}\/T|(?<![\w.>~])\/tmp)|\\Temp)[\\/]([\w.-]{1,80})/g;
/** As `mktemp` and its like make them: a run of letters with digits or capitals among them, and no extension. */
const GENERATED = /(?:^|[-_.])(?=\w{0,40}(?:\d|[a-z][A-Z]|[A-Z]{2}))\w{6,40}$/;
const DATE = /\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.]{0,13}(?:Z|[+-]\d\d:?\d\d)?)?|\b\d\d?:\d\d:\d\d\b/g;
const LOCAL_PORT = /\b(localhost|127\.0\.0\.1):\d{5}\b/g;

/** Matches a folder with either kind of slash, but not a longer name that starts like it. */
function folderPattern(folder: string): string | undefined {
  const parts = withSlashes(folder).replace(/\/$/, "").split("/");
  const literal = parts.map(escapeRegExp).join("[\\\\/]{1,2}");
  return parts.length > 1 ? `(?<![\\w.-])${literal}(?![\\w-]|\\.\\w)` : undefined;
}

export class Subject {
  readonly session: Session;
  /** The earliest copy of its harness files. */
  readonly snapshot?: Snapshot;
  readonly first?: Round;
  private readonly folders: [RegExp, string][];

  constructor(
    readonly contexts: SessionContexts,
    facts: readonly Fact[],
  ) {
    this.session = contexts.session;
    [this.snapshot] = snapshotsOf(facts, contexts.load).sort((a, b) => a.at - b.at);
    [this.first] = contexts.lane(MAIN_THREAD);
    const project = this.session.project ?? "";
    // Clients name their own folders after the project's, with dashes.
    const dashed = project.replace(/[^a-z\d]/gi, "-");
    const patterns: [string | undefined, string][] = [
      [folderPattern(project), "<project>"],
      [folderPattern(this.snapshot?.home ?? ""), "~"],
      [/\w-+\w/.test(dashed) ? `(?<=[\\\\/]-?)${dashed}(?=-{0,2}[\\\\/])` : undefined, "<project>"],
    ];
    this.folders = patterns.flatMap(([pattern, name]) => (pattern ? [[new RegExp(pattern, "g"), name]] : []));
  }

  /** For what a person wrote, in which a date or an id is meant. */
  placeless(text: string): string {
    const plain = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
    return this.folders.reduce((rest, [folder, name]) => rest.replace(folder, name), plain);
  }

  /** For what a call is aimed at. */
  withoutScratch(text: string): string {
    const { id } = this.session;
    return this.placeless(id.length < 8 ? text : text.replaceAll(id, "<id>")).replace(SCRATCH, (path, name: string) =>
      GENERATED.test(name) ? "<scratch>" : path,
    );
  }

  /** For what the client or a hook made up for this run. */
  steady(text: string): string {
    return this.withoutScratch(text).replace(UUID, "<id>").replace(DATE, "<date>").replace(LOCAL_PORT, "$1:<port>");
  }
}
