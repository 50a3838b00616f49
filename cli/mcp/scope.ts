// What one tool call may look at. Its errors stand outside the mark for data, so they quote nothing recorded.

import type { McpCaller } from "../../collector/claude-code/mcp-caller";
import { once } from "../../core/collections";
import { roundLabels } from "../../core/timeline";
import type { Round, Session, Summary } from "../../core/vocabulary";
import type { Store } from "../../db/connection";
import { listSessions, loadSession, locateRequest, matchRequests } from "../../db/sessions";
import { foldersOfProject, realFolder } from "./project";

/** Several agents may work in one project at once. */
const MAYBE_CALLING = 5;
const WIDEN = "Pass all_projects: true if the user wants other projects searched.";

export class Scope {
  readonly folder: string;
  /** The latest first. */
  readonly sessions: Summary[];
  private readonly own: Summary[];
  private readonly ids: Set<string>;

  constructor(
    readonly store: Store,
    folder: string,
    readonly isWide: boolean,
    private readonly caller: McpCaller,
  ) {
    this.folder = realFolder(folder);
    const all = listSessions(store);
    const recorded = all.flatMap(({ project, imported }) => (imported ? [] : (project ?? [])));
    const folders = foldersOfProject(this.folder, recorded);
    this.own = all.filter(({ project, imported }) => !imported && project !== null && folders.has(project));
    this.sessions = isWide ? all : this.own;
    this.ids = new Set(this.sessions.map(({ id }) => id));
  }

  get name(): string {
    return this.isWide ? "any project" : "this project";
  }

  has(session: string): boolean {
    return this.ids.has(session);
  }

  /** The session whose record holds the call that is being answered. */
  readonly calling = once((): string | undefined => {
    const { call } = this.caller;
    const madeIt = ({ id }: Summary): boolean | undefined =>
      loadSession(this.store, id)?.rounds.some(({ toolCalls }) => toolCalls.some((own) => own.id === call));
    return call === undefined ? undefined : this.own.slice(0, MAYBE_CALLING).find(madeIt)?.id;
  });

  asking(): string | undefined {
    return this.calling() ?? this.own.find(({ id }) => id === this.caller.session)?.id;
  }

  /** Without a prefix, the session that asks, or else the latest. */
  session(prefix = ""): Session {
    const id = prefix.trim() ? this.named(prefix.trim()) : (this.asking() ?? (this.own[0] ?? this.sessions[0])?.id);
    const session = id === undefined ? undefined : loadSession(this.store, id);
    if (session) return session;
    throw new Error(
      `No session of ${this.name} is on record. The user can start reins, which reads past sessions, or record one with reins run.`,
    );
  }

  /** `name` is a number in the session's replay, or an id. Without it, the last round of the main thread. */
  round(name: string | number = "", prefix = ""): { session: Session; round: Round } {
    const wanted = String(name).trim();
    const session = this.session(prefix);
    const labels = roundLabels(session);
    const { rounds } = session;
    const round = wanted
      ? rounds.find(({ id }) => id === wanted || labels.get(id) === wanted)
      : (rounds.findLast(({ kind }) => kind === "main") ?? rounds.at(-1));
    if (round) return { session, round };
    const isNumber = /^[\d.]*$/.test(wanted);
    const [found, ...others] = (isNumber ? [] : matchRequests(this.store, wanted))
      .flatMap((id) => locateRequest(this.store, id) ?? [])
      .filter((place) => (prefix.trim() ? place.session === session.id : this.has(place.session)));
    if (others.length > 0) throw new Error("Several rounds have an id that starts so. Give more of it.");
    if (found) return { session: this.session(found.session), round: found.round };
    const where = isNumber || prefix.trim() ? "that session" : this.name;
    throw new Error(`There is no such round in ${where}. The replay tool lists a session's rounds.`);
  }

  private named(prefix: string): string {
    const [first, ...others] = this.has(prefix) ? [prefix] : [...this.ids].filter((id) => id.startsWith(prefix));
    if (others.length > 0) throw new Error("Several sessions have an id that starts so. Give more of it.");
    if (first !== undefined) return first;
    throw new Error(
      `No session of ${this.name} has that id. The sessions tool lists them. ${this.isWide ? "" : WIDEN}`,
    );
  }
}
