// What is kept of a session for judging rules. These are events and not verdicts, so a new check applies to all history at once.

import type { ToolCall } from "../../model/calls";
import { type Fact, factsOf, type LoadFact } from "../../model/facts";
import type { Contexts } from "../../model/interfaces/contexts";
import { inAgentLoop, type Round } from "../../model/rounds";
import type { InstructionWindow, RoundEvents, SessionEvents } from "../../model/rules";
import { MAIN_THREAD } from "../../model/session";
import { added, amountOf, NOTHING } from "../../model/waste";
import { stepsOf } from "../../session/context/rates";
import { callDetail, checkDetail } from "../../session/details";
import { extended, uniqueBy } from "../../util/collections";
import { remembered } from "../../util/memo";
import { withSlashes } from "../../util/recorded-paths";
import { actionOf, lessonPath } from "../lessons/calls";
import { type CallEnd, type CallPlace, eventsOfCall } from "./call-events";
import { instructionsOfRounds } from "./sent-instructions";
import { stopsIn } from "./stops";
import { typedIn } from "./typed";

function endOf(call: ToolCall, command: string, isCheck: boolean, load: LoadFact): CallEnd {
  const isUnstarted = isCheck && !call.check && checkDetail(call, load)?.basis === "unstarted";
  const pushed = /\bgit\b.*\bpush\b/.test(command) ? callDetail(call, load).result : undefined;
  return {
    result: isUnstarted ? "unstarted" : call.check,
    branch: pushed?.match(/^ *(?:[+*!] +)?(?:[\da-f]+\.{2,3}[\da-f]+|\[[a-z ]+\]) +\S+ -> (?!origin\/)(\S+)/m)?.[1],
    isError: call.failed,
    hasCommitted: call.commits !== undefined,
  };
}

function callEvents(call: ToolCall, place: CallPlace, isCheck: boolean, load: LoadFact): RoundEvents["events"] {
  const input = call.refs.rewrittenInput ?? call.refs.input;
  const action = call.outcome === "ran" ? actionOf({ ...call, refs: { input } }, load) : undefined;
  if (!action) return [];
  const end = action.kind === "shell" ? endOf(call, action.command, isCheck, load) : { isError: call.failed };
  const isApproved = call.decision.by === "human" && call.decision.mechanism === "permission_prompt";
  return eventsOfCall(action, place, end).map((event) =>
    extended(event, { call: call.id, ...(isApproved && { isApproved }) }),
  );
}

/** `copied` are the rounds that count in another session. */
export function sessionEventsOf(
  contexts: Contexts,
  facts: readonly Fact[],
  copied: ReadonlySet<string>,
): SessionEvents {
  const { session, load } = contexts;
  const place = { folder: session.project ?? "", locate: (path: string) => lessonPath(session, `${path}/.`) };
  const locate = (path: string): string | undefined =>
    withSlashes(path) === withSlashes(place.folder) ? (place.locate(path) ?? ".") : place.locate(path);
  const lastOfTurn = new Map(session.rounds.flatMap((round) => (round.kind === "main" ? [[round.turn, round]] : [])));
  const turns = new Map(session.turns.map((turn, index) => [turn.id, { ...turn, index }]));
  const [windows, indices, compacted]: [InstructionWindow[], Map<string, number>, Set<string>] = [
    [],
    new Map(),
    new Set(),
  ];
  const inTime = session.rounds.filter(inAgentLoop).sort((a, b) => a.startedAt - b.startedAt);
  // A window begins wherever the size of the instructions is new.
  const sizeOf = ({ window, instructionsAt }: Round): string => `${window.instructions ?? 0} ${instructionsAt}`;
  const sent = instructionsOfRounds(
    contexts,
    uniqueBy(inTime, sizeOf).filter(({ window }) => window.instructions),
  );
  const windowOf = (round: Round): number =>
    remembered(
      indices,
      sizeOf(round),
      () =>
        windows.push({ files: {}, tokens: {}, ...sent.get(round), round: round.id, requests: 0, perToken: NOTHING }) -
        1,
    );
  const checks = new Set(
    factsOf(facts, "call").flatMap(({ ref, fingerprint }) => (fingerprint?.checkLine ? String(ref) : [])),
  );
  const lanes = [...new Set(inTime.map(({ thread }) => thread))].map((thread) => contexts.lane(thread));
  const steps = new Map(stepsOf(lanes, () => true).flatMap((own) => own.map((step) => [step.round.id, step])));
  const { prompts, lastSaid } = typedIn(session, load);
  const rounds = inTime.flatMap((round): RoundEvents[] => {
    const [window, turn] = [windowOf(round), turns.get(round.turn ?? "")];
    const tally = windows[window];
    if (tally && !copied.has(round.id)) {
      const step = steps.get(round.id);
      tally.requests++;
      if (step) tally.perToken = added([tally.perToken, amountOf(1, step.instructionRate)]);
    }
    const isMain = round.thread === MAIN_THREAD;
    if (isMain && turn?.marks.some(({ kind }) => kind === "compaction")) compacted.add(round.thread);
    // A file that comes with the request has been read.
    const loaded = tally?.round === round.id ? Object.keys(tally.files) : [];
    const events: RoundEvents["events"] = [
      ...loaded.map((path) => ({ on: "read" as const, path })),
      ...round.toolCalls.flatMap((call) =>
        callEvents(call, { ...place, locate }, checks.has(String(call.refs.input)), load),
      ),
    ];
    const isEnd = lastOfTurn.get(round.turn) === round && round.toolCalls.length === 0 && round.end?.by === "model";
    if (isEnd) events.push({ on: "end" });
    const row = {
      round: round.id,
      at: round.startedAt,
      window,
      prompt: turn?.index,
      lastSaid: lastSaid.get(round),
      ...(copied.has(round.id) && { isCopied: true as const }),
      ...(!isMain && { isSubagent: true as const }),
      ...(compacted.has(round.thread) && { isAfterCompaction: true as const }),
      events,
    };
    if (round.marks.some(({ kind }) => kind === "compaction")) compacted.add(round.thread);
    return events.length > 0 ? [row] : [];
  });
  return { rounds, windows, prompts, stops: stopsIn(session, load) };
}
