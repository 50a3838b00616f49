// Where a text stands in a session's harness without having reached the model, or all of its threads, and why.

import type { Piece, TracedContext } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import { hookOutput } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import { isConfiguration, lineOrigin } from "../../model/snapshots";
import { isStanding, type Source } from "../../model/sources";
import { roundLabels } from "../../model/timeline";
import { deliveryOf } from "../../session/context/hook-delivery";
import { isList } from "../../session/context/passages";
import type { SessionContexts } from "../../session/context/session-contexts";
import { endOf, hasPiece, isNotable, isWhole } from "../../session/context/sifting";
import { groupBy, once } from "../../util/collections";
import { bodyStart, lineAt } from "../../util/markdown-file";
import { baseName } from "../../util/text";
import { allStretches, type Hit, type MayHold } from "./hits";
import { type Excerpt, excerptOf, type Query } from "./query";

export interface NotSent extends Excerpt {
  session: string;
  path?: string;
  line?: number;
  lineIn?: Source["lineIn"];
  commit?: string;
  hook?: string;
  reason: string;
  /** The round at which it shows. */
  round?: string;
  /** Set where the record cannot show whether it was sent, or where the file may not have had it in time. */
  doubt?: "unrecorded" | "changed";
}

type Found = Omit<NotSent, "session">;

const MAX_PER_FILE = 3;
const UNRECORDED = "The session's requests were not recorded in full, so whether it was sent cannot be told.";

/** Not a link under another name, as a CLAUDE.md that leads to AGENTS.md is. */
const hasOwnName = ({ path, realPath = path }: HarnessFile): boolean => baseName(path) === baseName(realPath);

function inFile(
  versions: HarnessFile[],
  contexts: SessionContexts,
  query: Query,
  hits: Hit[],
  isRecorded: () => boolean,
): Found[] {
  const file = versions.find(({ text }) => query.isIn(text));
  if (!file) return [];
  const { path, text, role } = file;
  // A skill's or an agent's entry in a list is no sign that the file itself was loaded.
  const names = new Set(versions.flatMap((version) => [version.path, version.realPath ?? version.path]));
  const isOwn = ({ path: other }: Pick<Source, "path">): boolean => other !== undefined && names.has(other);
  const own = hits.filter(({ source }) => isOwn(source));
  const isBody = (piece: Pick<Piece, "source" | "label">): boolean =>
    isOwn(piece.source) && isStanding(piece.source.kind) && !isList(piece);
  const sieve = { row: isNotable, file: isOwn };
  const wasLoaded = once(
    () => own.some(isBody) || allStretches(contexts).some(({ last }) => hasPiece(contexts, last, sieve, isBody)),
  );
  const wasChanged = file.isLater || file.text !== versions[0]?.text;
  const isFromUnknownFile = hits.some(({ source }) => isStanding(source.kind) && !source.path);
  // Settings and scripts hold many words that were never meant for the model, and a hook's refusal may be a bare result.
  const wasPrinted =
    own.length > 0 ||
    hits.some(({ source }) => !source.path && (source.kind === "hook" || source.kind === "tool_result"));
  if (isConfiguration(role) ? hits.length > 0 : role === "hook_script" && wasPrinted) return [];
  const sent =
    role === "misplaced_skill" || role === "unloaded" ? hits.filter(({ source }) => isStanding(source.kind)) : [];
  const unsent = query.matches(text).flatMap((match): Found[] => {
    const line = lineAt(text, match[0]);
    const isListed = match[0] < bodyStart(text) && own.some(isList);
    if (isListed || own.some(({ source }) => source.line === line)) return [];
    const explained = contexts.harness.provenance?.explainUnsent(file, match[0], contexts.setting, contexts.session);
    // A file that the client does not load may be a plugin's, or the source of a copy that was sent.
    const isCopy = (hit: Hit): boolean => isList(hit) || hit.excerpt === excerptOf(text, match).excerpt;
    if (sent.some((hit) => !explained?.isOfFile || isCopy(hit))) return [];
    // Where the rest of the file was sent, only a reason that concerns this very line can hold.
    const holds = explained && (explained.isOfLine || role === "hook_script" || !wasLoaded());
    if (!holds && (own.some((hit) => !isList(hit)) || isFromUnknownFile)) return [];
    const fallback = wasChanged
      ? "The file was changed after it would have been loaded."
      : "No request holds it, and the file does not show why.";
    const isKnown = isRecorded() || explained?.isOfLine || (holds && explained.isOfFile && !file.isLater);
    const reason = !isKnown ? UNRECORDED : holds ? explained.reason : fallback;
    const doubt = !isKnown ? "unrecorded" : wasChanged && !holds ? "changed" : undefined;
    return [{ path, line, ...lineOrigin(file), hook: explained?.hook, reason, doubt, ...excerptOf(text, match) }];
  });
  return [...new Map(unsent.map((entry) => [entry.reason, entry] as const).reverse()).values()]
    .reverse()
    .slice(0, MAX_PER_FILE);
}

function inHookOutput(contexts: SessionContexts, query: Query, hits: Hit[], mayHold: MayHold): Found[] {
  const found = new Map<string, Found>();
  const heard = new Set(hits.flatMap(({ source }) => (source.kind === "hook" ? source.hook || "" : [])));
  const wasHeard = (command = ""): boolean => heard.has(command) || heard.has("") || (!command && heard.size > 0);
  const requestOf = (round: Round): TracedContext => endOf(contexts, round);
  for (const round of contexts.session.rounds) {
    for (const run of round.hooks) {
      if (!run.ref || !mayHold(run.ref) || wasHeard(run.command)) continue;
      const output = hookOutput(run, contexts.load);
      const printed = `${output.stdout}\n${output.stderr}`;
      const [match] = query.matches(printed);
      const key = `${run.event}:${run.command}`;
      const delivery = match && !found.has(key) ? deliveryOf(contexts, round, run, output, requestOf) : undefined;
      if (!match || !delivery || delivery.state === "unknown") continue;
      const cut =
        delivery.state === "delivered" &&
        (query.isIn(delivery.text) ? undefined : "That part of its output was for the client alone.");
      const why =
        delivery.state === "delivered"
          ? (cut ?? (delivery.isCut ? "It was too long, so the model got only its start." : undefined))
          : delivery.reason;
      if (why)
        found.set(key, {
          hook: run.command,
          round: round.id,
          reason: `A ${run.event} hook printed it, but it was not delivered. ${why}`,
          ...excerptOf(printed, match),
        });
    }
  }
  return [...found.values()];
}

/** A standing instruction that some rounds had, and others lacked. */
function lapsesOf(hit: Hit, contexts: SessionContexts, hits: Hit[]): Found[] {
  const { source, excerpt, match } = hit;
  const { session } = contexts;
  const about = { path: source.path, line: source.line, hook: source.hook, excerpt, match };
  const twins = hits.filter(
    (other) =>
      other.source.kind === source.kind && other.source.path === source.path && other.source.hook === source.hook,
  );
  const lapses: Found[] = [];

  const last = session.rounds.find(({ id }) => id === hit.lastRound);
  const next = last && contexts.neighbours(last).next;
  const sieve = { row: isNotable, file: () => false };
  const isCompacted = (round: Round): boolean =>
    isWhole(contexts, round) && hasPiece(contexts, round, sieve, (piece) => piece.source.kind === "summary");
  if (next && !twins.some((twin) => twin.lasted) && isCompacted(next)) {
    lapses.push({
      ...about,
      round: next.id,
      reason: `It was dropped at the compaction before round ${roundLabels(session).get(next.id)}, and not sent again.`,
    });
  }
  // A file that loads on demand is not expected in a subagent that never touched its paths.
  const wasThereFromStart = hit.firstRound === contexts.lane(MAIN_THREAD)[0]?.id;
  if (!wasThereFromStart || (source.kind !== "instructions" && source.kind !== "memory")) return lapses;
  const without = session.threads.filter(({ id }) => !twins.some((twin) => twin.threads.includes(id)));
  for (const [agent, [thread]] of groupBy(without, (thread) => thread.agent ?? "")) {
    const [first] = contexts.lane(thread?.id ?? "");
    if (first && isWhole(contexts, first))
      lapses.push({
        ...about,
        round: first.id,
        reason: `The main thread had it, but the subagent ${agent} did not get it.`.replace("  ", " "),
      });
  }
  return lapses;
}

export function notSentIn(contexts: SessionContexts, query: Query, hits: Hit[], mayHold: MayHold): NotSent[] {
  const lastRound = contexts.lane(MAIN_THREAD).findLast((round) => round.history?.length);
  const isRecorded = once(() => lastRound !== undefined && isWhole(contexts, lastRound));
  const byHooks = inHookOutput(contexts, query, hits, mayHold);
  // Where a hook printed the words, the settings hold them only as its command.
  const files = contexts.setting.files.filter(({ role }) => !isConfiguration(role) || byHooks.length === 0);
  // A link and its target are one file, which the client knows by the link's name.
  const linksFirst = files.toSorted((a, b) => Number(hasOwnName(a)) - Number(hasOwnName(b)));
  const byFiles = [...groupBy(linksFirst, (file) => file.realPath ?? file.path).values()].flatMap((versions) =>
    inFile(versions, contexts, query, hits, isRecorded),
  );
  const standing = hits.filter(({ source }) => isStanding(source.kind) && source.kind !== "harness");
  // A run of the hook says more than its script does.
  const withScript = byHooks.map((run) => ({
    ...byFiles.find(({ hook }) => hook !== undefined && hook === run.hook),
    ...run,
  }));
  const found = [
    ...byFiles.filter(({ hook }) => !hook || !byHooks.some((run) => run.hook === hook)),
    ...withScript,
    ...standing.flatMap((hit) => lapsesOf(hit, contexts, standing)),
  ];
  return found.map((entry) => ({ session: contexts.session.id, ...entry }));
}
