// What one tool call may look at: the sessions of one project, masked. Tools read records only through this.
// Its errors stand outside the mark for data, so they quote nothing recorded.

import { blame } from "../../../../collector/actions/blame";
import { scanProject } from "../../../../collector/actions/health/scan-project";
import { sessionBreaches } from "../../../../collector/actions/rules/breaches";
import { maskedCoverage } from "../../../../collector/actions/rules/drafts";
import type { McpCaller } from "../../../../collector/clients/client";
import { isListed } from "../../../../core/analysis/alerts/groups";
import type { Blame } from "../../../../core/analysis/blame/vocabulary";
import { type Why, why } from "../../../../core/analysis/why";
import type { Query } from "../../../../core/analysis/why/query";
import type { Alert, ListedAlert } from "../../../../core/model/alerts";
import type { Scan } from "../../../../core/model/health";
import type { SessionOutcome } from "../../../../core/model/outcome";
import type { Round } from "../../../../core/model/rounds";
import type { Rules, RuleTrial } from "../../../../core/model/rules";
import type { Summary } from "../../../../core/model/session";
import { roundLabels } from "../../../../core/model/timeline";
import type { MaskedContexts } from "../../../../core/session/context/masked-contexts";
import { groupBy, once } from "../../../../core/util/collections";
import { Masker } from "../../../../core/util/secrets/masker";
import { outcomeOf } from "../../../../core/views/outcome";
import { indexSteps } from "../../../../db/derive";
import { askWhy } from "../../../../db/queries/search";
import { listSessions, loadSession, requestsAmong } from "../../../../db/sessions";
import { listAlerts } from "../../../../db/sessions/alerts";
import { loadMasked, maskedTitle, maskerOf } from "../../../../db/sessions/masked";
import type { Store } from "../../../../db/store/connection";
import type { Project } from "./project";

/** Several agents may work in one project at once. */
const MAYBE_CALLING = 5;

export class Scope {
  readonly folder: string;
  /** The latest first. */
  private readonly summaries: Summary[];
  private readonly own: Summary[];
  private readonly ids: Set<string>;

  constructor(
    private readonly store: Store,
    project: Project,
    readonly isWide: boolean,
    private readonly caller: McpCaller,
  ) {
    this.folder = project.folder;
    const all = listSessions(store);
    const recorded = all.flatMap(({ project, imported }) => (imported ? [] : (project ?? [])));
    const folders = project.among(recorded);
    this.own = all.filter(
      ({ project: folder, repository, imported }) =>
        repository === project.main || (!imported && folder !== null && folders.has(folder)),
    );
    this.summaries = isWide ? all : this.own;
    this.ids = new Set(this.summaries.map(({ id }) => id));
  }

  get name(): string {
    return this.isWide ? "any project" : "this project";
  }

  /** The latest first. */
  sessions(): Summary[] {
    return this.summaries.map((summary) => ({ ...summary, title: maskedTitle(this.store, summary) }));
  }

  /** Of one session or of all, the latest first. `hidden` counts those that are not wanted. */
  alerts(only: string | undefined, isWanted: (alert: Alert) => boolean): { shown: ListedAlert[]; hidden: number } {
    const all = listAlerts(this.store)
      .filter(({ session: { id } }) => this.ids.has(id) && (only ?? id) === id)
      .filter(isListed);
    const wanted = all.filter(isWanted);
    const masked = [...groupBy(wanted, ({ session }) => session.id)].flatMap(([id, own]) => {
      const session = loadSession(this.store, id);
      return session ? maskerOf(this.store, session).maskData(own) : [];
    });
    return { shown: masked.sort((a, b) => b.at - a.at), hidden: all.length - wanted.length };
  }

  /** Searches the masked texts, in one session or in the latest `limit` that have the text. */
  why(query: Query, only: string | undefined, limit: number): Why {
    if (!only) Array.from(indexSteps(this.store));
    const load = (id: string): MaskedContexts | undefined =>
      this.ids.has(id) ? loadMasked(this.store, id) : undefined;
    const found = askWhy(this.store, query, { session: only, limit, load });
    // The index is of the texts as they are. Nothing in an answer may show that it knew a text that is masked.
    return only || found.sessions.length > 0 ? found : why(query, [], limit);
  }

  /** Without the text of a line, which the agent may not be allowed to read. */
  blame(asked: string): Blame {
    const found = blame(this.store, this.folder, asked, { isConfined: true, mayShow: (id) => this.ids.has(id) });
    if ("problem" in found) throw new Error(found.problem);
    let target: Blame["target"] = { ...found.target, text: undefined };
    const authors = found.authors.flatMap((author) => {
      const session = loadSession(this.store, author.session);
      if (!session) return [];
      const masker = maskerOf(this.store, session);
      target = masker.maskData(target);
      return masker.maskData(author);
    });
    return { ...found, target, authors };
  }

  /** For a whole answer. It uses no session's secrets, as it would then confirm a guess that the answer repeats. */
  masked(answer: string): string {
    return new Masker(this.ids).maskText(answer);
  }

  outcome(contexts: MaskedContexts): SessionOutcome {
    return outcomeOf(contexts, contexts.masker.maskData(sessionBreaches(this.store, contexts.session.id) ?? []));
  }

  scan(): Scan {
    return scanProject(this.folder, this.store);
  }

  /** Judged on no session, as masking them all takes long. */
  rules(): Pick<Rules, "rules" | "problems"> {
    return maskedCoverage(this.folder, this.store, new Set()).report();
  }

  tryCheck(draft: unknown, rule?: string): RuleTrial {
    return maskedCoverage(this.folder, this.store, this.ids).trial(draft, rule);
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
  session(prefix = ""): MaskedContexts {
    const id = prefix.trim() ? this.named(prefix.trim()) : (this.asking() ?? (this.own[0] ?? this.summaries[0])?.id);
    const contexts = id === undefined ? undefined : loadMasked(this.store, id);
    if (contexts) return contexts;
    throw new Error(
      `No session of ${this.name} is on record. The user can start reins, which reads past sessions, or record one with reins run.`,
    );
  }

  /** `name` is a number in the session's replay, or an id. Without it, the last round of the main thread. */
  round(name: string | number = "", prefix = ""): { contexts: MaskedContexts; round: Round } {
    const wanted = String(name).trim();
    const contexts = this.session(prefix);
    const { id: session, rounds } = contexts.session;
    const labels = roundLabels(contexts.session);
    const round = wanted
      ? rounds.find(({ id }) => id === wanted || labels.get(id) === wanted)
      : (rounds.findLast(({ kind }) => kind === "main") ?? rounds.at(-1));
    if (round) return { contexts, round };
    const isNumber = /^[\d.]*$/.test(wanted);
    const [found, ...others] = isNumber
      ? []
      : requestsAmong(this.store, prefix.trim() ? [session] : [...this.ids], wanted);
    if (others.length > 0) throw new Error("Several rounds have an id that starts so. Give more of it.");
    const own = found && this.session(found.session);
    const named = own?.session.rounds.find(({ id }) => id === found?.round);
    if (own && named) return { contexts: own, round: named };
    const where = isNumber || prefix.trim() ? "that session" : this.name;
    throw new Error(`There is no such round in ${where}. The replay tool lists a session's rounds.`);
  }

  private named(prefix: string): string {
    const [first, ...others] = this.ids.has(prefix) ? [prefix] : [...this.ids].filter((id) => id.startsWith(prefix));
    if (others.length > 0) throw new Error("Several sessions have an id that starts so. Give more of it.");
    if (first !== undefined) return first;
    throw new Error(`No session of ${this.name} has that id. The sessions tool lists them.`);
  }
}
