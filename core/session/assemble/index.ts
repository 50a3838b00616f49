// Makes one session of the facts from all channels. The result does not depend on the order in which they came.

import { harnessNamed, harnessOf } from "../../harnesses";
import type { Alert } from "../../model/alerts";
import { type Fact, factsOf, type LoadFact } from "../../model/facts";
import type { Gap } from "../../model/gaps";
import { gapsOf } from "../../model/gaps";
import type { Activity } from "../../model/interfaces/detector";
import type { PriceBook } from "../../model/price-book";
import { type Placement, type Reported, reportedIn } from "../../model/projects";
import type { Session, Thread } from "../../model/session";
import { harnessFilesOf, momentsOf, snapshotsOf } from "../../model/snapshots";
import type { Write } from "../../model/writes";
import { compareText, firstOf, groupBy, once } from "../../util/collections";
import { SessionContexts } from "../context/session-contexts";
import { UnloggedInstructions } from "../context/unlogged";
import { inOrder, type Placed } from "../order";
import { addWork, countWork } from "../work";
import { type CallFacts, callsByDraft } from "./calls";
import { CLAIMS } from "./copies";
import { type Learned, placeCosts } from "./costs";
import { decideSteps } from "./decisions";
import { answerDrafts, type Draft, Lanes, requestDraft } from "./drafts";
import { driftOf } from "./drift";
import type { Earlier, Workings } from "./earlier";
import { placeEnds } from "./ends";
import { carriersIn, citeHooks, placeHooks, placeMarks } from "./events";
import { adoptExported } from "./exported";
import { placeInstructions } from "./instructions";
import { joinRequests, said } from "./requests";
import { markRewound } from "./rewinds";
import { channelsOf, summarise } from "./summary";
import { subagentThreads } from "./threads";
import { Turns } from "./turns";
import { placeTyped } from "./typed";
import { measureWindows } from "./windows";
import { writesOf } from "./writes";

/** Finds a session's alerts. A detector that fails is reported as a gap. */
export type Detect = (activity: Activity, report: (gap: Gap) => void) => Alert[];

export interface Assembled {
  session: Session;
  /** By round: how sure it is that this session made the request. See `CLAIMS`. */
  claims: Map<string, number>;
  writes?: Write[];
  learned: Learned;
}

export interface Assembly extends Assembled {
  writes: Write[];
  workings: Workings;
}

export function draftRounds(facts: Placed[]): { drafts: Draft[]; calls: Map<Draft, CallFacts[]> } {
  const requests = joinRequests(factsOf(facts, "request"));
  const outputs = groupBy(factsOf(facts, "output"), (output) => requests.find(output.ids));
  const seen = requests.list.map((request) => requestDraft(request, outputs.get(request) ?? []));
  const purposes = new Map(
    factsOf(facts, "thread").flatMap(({ thread, purpose }) => (purpose ? [[thread, purpose]] : [])),
  );
  for (const { round } of seen)
    if (purposes.has(round.thread)) Object.assign(round, { kind: "auxiliary", purpose: purposes.get(round.thread) });
  const calls = callsByDraft(facts, requests, seen);
  const drafts = [...new Set([...seen, ...calls.keys(), ...answerDrafts(facts, seen)])];
  return { drafts: drafts.sort((a, b) => a.at - b.at || compareText(a.round.id, b.round.id)), calls };
}

/** A subagent's rounds belong to the turn that started it, however long it runs. */
function assignTurns(
  drafts: Draft[],
  turns: Turns,
  threads: Thread[],
  draftOfCall: Map<string | undefined, Draft>,
): void {
  const parents = new Map(threads.map((thread) => [thread.id, draftOfCall.get(thread.parentCall)]));
  const threadTurns = new Map<string, string | undefined>();
  for (const { round, request, promptId, at } of drafts) {
    const entry = request && round.kind === "main" ? said(request, "entry") : undefined;
    round.turn =
      threadTurns.get(round.thread) ?? parents.get(round.thread)?.round.turn ?? turns.of(promptId, at, entry)?.turn.id;
    if (parents.has(round.thread)) threadTurns.set(round.thread, round.turn);
  }
}

export function claimOf({ request }: Draft): number {
  const facts = request?.facts ?? [];
  if (facts.some((fact) => fact.channel !== "transcript" || fact.copied === false)) return CLAIMS.seen;
  return facts.some((fact) => fact.copied)
    ? CLAIMS.copied
    : facts.some((fact) => fact.listing)
      ? CLAIMS.listed
      : CLAIMS.unknown;
}

/** Finds a session's repository, which takes more than its facts. */
export type Locate = (reported: Reported | undefined, isImported: boolean) => Placement;

/**
 * `load` reads the few texts that are needed: to check rebuilt requests, to match rules, and as alerts' evidence.
 * With `earlier`, the facts may lack what is before it, and the session has only the rounds, turns and threads after it.
 */
export function assembleSession(
  known: Fact[],
  load: LoadFact,
  detect: Detect,
  locate?: Locate,
  prices: PriceBook = {},
  earlier?: Earlier,
): Assembly {
  const all = inOrder(known, load);
  const recorded = all.filter(({ type }) => type !== "snapshot" && type !== "gap");
  const facts = recorded.length > 0 ? recorded : all;
  const { drafts, calls } = draftRounds(facts);
  const learned = placeCosts(facts, drafts, prices, earlier && new Map(earlier.learned));
  const draftOfCall = new Map<string | undefined, Draft>(
    [...calls].flatMap(([draft, own]) => own.map(({ id }) => [id, draft])),
  );
  const everyThread = subagentThreads(facts, drafts);
  const turns = new Turns(facts, drafts);
  assignTurns(drafts, turns, everyThread, draftOfCall);
  const open = earlier ? drafts.filter(({ at }) => at >= earlier.until) : drafts;
  const threads = everyThread.filter(({ id }) => !earlier || open.some(({ round }) => round.thread === id));
  const project = firstOf(factsOf(facts, "session"), (fact) => fact.project) ?? null;
  const snapshots = snapshotsOf(all, load);
  const momentAt = momentsOf(snapshots, project);
  const invoked = decideSteps(facts, open, calls, turns, threads, momentAt, earlier?.invoked);

  const lanes = new Lanes(drafts);
  const timeline = { lanes, turns, draftOfCall, carrierOf: carriersIn(lanes) };
  placeHooks(facts, timeline);
  placeMarks(facts, placeTyped(facts, timeline, load), timeline, load);
  placeEnds(facts, drafts, everyThread, timeline);
  markRewound(facts, turns.list, open);
  const measured = measureWindows(facts, drafts, load, earlier);
  const unlogged = snapshots.length > 0 ? harnessOf(facts).provenance?.unlogged : undefined;
  const files = unlogged && new UnloggedInstructions(unlogged, snapshots, { project, threads });
  const instructions = files && placeInstructions(facts, open, unlogged, files, earlier?.instructions);
  const exportedAlerts = adoptExported(facts, drafts, turns.list, threads);
  const drift = driftOf(facts, open, lanes, harnessOf(facts));

  const rounds = open.map(({ round, facts: own }) => {
    // A later request that carries a call's result is evidence of that round, not of this one.
    const sources = own.filter((fact) => !(fact.type === "result" && fact.channel === "wire"));
    const records = new Map(sources.map((fact) => [`${fact.ref[0]}:${fact.part}`, fact.ref]));
    round.channels = channelsOf(sources);
    round.refs.evidence = [...records.values()];
    return round;
  });
  const everyTurn = turns.list.map(({ turn }) => turn);
  const turnList = everyTurn.filter(({ startedAt }) => !earlier || startedAt >= earlier.until);
  const summary = summarise(facts, rounds, turnList, everyThread, earlier?.tally);
  citeHooks([...rounds, ...turnList], harnessNamed(summary.harness), momentAt);
  const placement = locate?.(reportedIn(facts), summary.imported ?? false);
  const session: Session = { ...summary, ...placement, turns: turnList, threads, rounds, alerts: [] };
  session.outcome = countWork(addWork(session, earlier?.work));
  const gaps = gapsOf(factsOf(all, "gap"), rounds);
  const setting = { project: session.project, files: harnessFilesOf(all, session.endedAt, load) };
  const contexts = once(() => new SessionContexts(session, known, load, all));
  const activity = { session: { ...session, turns: everyTurn }, facts, load, setting, snapshots, contexts, earlier };
  const alerts = exportedAlerts ?? detect(activity, (gap) => gaps.push(gap));
  const callsOfRound = new Map([...calls].map(([{ round }, own]) => [round, own]));
  return {
    session: { ...session, alerts, ...(gaps.length > 0 && { gaps }), ...(drift && { drift }) },
    claims: new Map(open.map((draft) => [draft.round.id, claimOf(draft)])),
    learned,
    writes: writesOf(session, (round, index) => callsOfRound.get(round)?.[index]?.facts ?? [], earlier?.asked),
    workings: { facts: all, drafts, open, turns: turns.list, invoked, measured, instructions },
  };
}

/** A client that was opened and closed again leaves evidence, but nothing to replay. */
export function isReplayable({ rounds, turns, gaps, drift }: Session): boolean {
  return (
    rounds.length > 0 ||
    drift?.signs.some(({ kind }) => kind === "message") ||
    gaps?.some(({ channel }) => channel === "wire") ||
    turns.some((turn) => turn.origin !== "command")
  );
}
