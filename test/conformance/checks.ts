// Holds what Reins made of a capture against what truly happened in it.

import { isDeepStrictEqual } from "node:util";
import { messageHash } from "../../core/protocols/wire/anthropic-messages";

const SIDE_LANES = /suggestion|side|rename|hook|classifier|title/;

export class Tally {
  figures = new Map();
  shares = new Map();
  faults = [];
  /** Decisions that differ from the truth. */
  misses = [];

  /** A figure that is reported, but need not be whole. */
  count(name, isRight) {
    const [right, all] = this.figures.get(name) ?? [0, 0];
    this.figures.set(name, [right + Number(Boolean(isRight)), all + 1]);
  }

  share(name, part, whole) {
    const [parts, wholes] = this.shares.get(name) ?? [0, 0];
    this.shares.set(name, [parts + part, wholes + whole]);
  }

  require(name, isRight, fault) {
    this.count(name, isRight);
    if (!isRight) this.faults.push(`${name}: ${fault}`);
  }
}

function kindOfLane(lane) {
  if (lane === "main") return "main";
  return /compact/.test(lane) ? "compaction" : SIDE_LANES.test(lane) ? "auxiliary" : "subagent";
}

function checkRequests({ name, truth }, rounds, has, tally) {
  for (const { request_id: id, lane, fault } of truth.requests) {
    const kind = kindOfLane(lane);
    const round = rounds.find((round) => round.id === id || round.retries.some((retry) => retry.id === id));
    const isLoop = kind === "main" || kind === "subagent";
    if (has("wire") || (has("transcript") && isLoop && !fault)) tally.require("requests found", round, `${name} ${id}`);
    else tally.count("requests found", round);
    if (round) tally.require("kinds", round.kind === kind, `${name} ${id} is ${kind}, not ${round.kind}`);
  }
  const known = new Set(truth.requests.map((request) => request.request_id));
  const invented = rounds.filter((round) => round.kind !== "auxiliary" && !known.has(round.id));
  if (has("wire") || has("transcript"))
    tally.require("no extra rounds", invented.length === 0, `${name} ${invented.map(({ id }) => id)}`);
  const ids = rounds.flatMap((round) => round.toolCalls.flatMap((call) => (call.madeBy ? [] : call.id)));
  const expected = new Set(truth.tool_calls.map((call) => call.tool_use_id));
  tally.require(
    "no extra calls",
    ids.every((id) => expected.has(id)),
    name,
  );
}

function checkDecision(what, label, decision, truth, tally) {
  const isRight = decision?.by === truth.decided_by && decision.mechanism === truth.mechanism;
  tally.count(`${what}: decider`, decision?.by === truth.decided_by);
  tally.count(`${what}: mechanism`, isRight);
  if (!isRight)
    tally.misses.push(
      `${label} was ${truth.decided_by}/${truth.mechanism}, not ${decision?.by}/${decision?.mechanism} (${decision?.certainty})`,
    );
  if (decision?.certainty !== "reported") return;
  tally.require(
    "reported claims",
    isRight,
    `${label} was ${truth.decided_by}/${truth.mechanism}, not ${decision.by}/${decision.mechanism}`,
  );
}

function checkCalls({ name, truth }, { rounds, turns }, has, tally, hasSettings) {
  for (const expected of truth.tool_calls) {
    const label = `${name} ${expected.tool_use_id}`;
    const round = rounds.find(({ toolCalls }) => toolCalls.some((call) => call.id === expected.tool_use_id));
    const call = round?.toolCalls.find(({ id }) => id === expected.tool_use_id);
    // A call that the response broke off in is only on the wire.
    const isWhole = has("wire") || (has("transcript") && expected.decided_by !== "api");
    if (isWhole) tally.require("calls found", round?.id === expected.request_id && call.tool === expected.tool, label);
    else tally.count("calls found", call);
    if (has("wire")) tally.require("inputs", isDeepStrictEqual(call?.input, expected.input), label);
    // Only the settings tell a tool that is denied whole from one that does not exist.
    const isHidden = !hasSettings && call?.outcome === "invalid" && /No such tool/.test(expected.observed?.result_head);
    const isRight = call?.outcome === expected.outcome;
    if (has("transcript") && has("hooks") && !isHidden)
      tally.require("outcomes", isRight, `${label} ${expected.outcome}, not ${call?.outcome}`);
    else tally.count("outcomes", isRight);
    checkDecision("calls", label, call?.decision, expected, tally);
    if (has("transcript") && expected.output_rewritten_by === "mod")
      // Without hooks or the mod's code, a replaced result looks like one whose decision was left out.
      tally.require(
        "mods' changes",
        call?.resultBy ?? (!has("hooks") && /mod may have/.test(call?.decision.doubt ?? call?.decision.detail)),
        label,
      );
    if (has("transcript") && expected.executed && !expected.input_rewritten_by)
      tally.require("mods' changes", call?.inputBy, label);
  }
  for (const expected of truth.loop_ends) {
    // A prompt that a hook blocked has no request, so its end is the turn's.
    const ended = expected.after_request
      ? rounds.find(({ id }) => id === expected.after_request)
      : turns.find(({ end }) => end);
    checkDecision("ends", `${name} ${expected.after_request}`, ended?.end, expected, tally);
    if (expected.overridden_by)
      checkDecision(
        "overrules",
        `${name} ${expected.after_request}`,
        ended?.end?.overruledBy,
        expected.overridden_by,
        tally,
      );
  }
}

/** The clients that made the captures and the real history are known. */
export function checkNoDrift(sessions, label, tally, excused?) {
  for (const { id, drift } of sessions) {
    const signs = drift?.signs.filter(({ kind }) => kind !== excused) ?? [];
    tally.require("no false drift", signs.length === 0, `${label} ${id}: ${JSON.stringify(signs)}`);
  }
}

export function checkCapture(capture, sessions, channels, tally, hasSettings = false) {
  const has = (channel) => channels.includes(channel) && capture[channel].length > 0;
  if (!channels.some(has)) return;
  const rounds = sessions.flatMap((session) => session.rounds);
  tally.require("replays", rounds.length > 0, capture.name);
  // With its settings in place, a capture's paths have been moved, which breaks its hashes.
  checkNoDrift(sessions, capture.name, tally, hasSettings ? "hash" : undefined);
  checkRequests(capture, rounds, has, tally);
  checkCalls(capture, { rounds, turns: sessions.flatMap((session) => session.turns) }, has, tally, hasSettings);
}

export function sameMessages(messages, body) {
  return isDeepStrictEqual(messages.map(messageHash), JSON.parse(body).messages.map(messageHash));
}

/** A session without what depends on the time at which traffic was played. */
export function timeless({ rounds, turns, threads, usage, title, project }) {
  const byId = (a, b) => a.id.localeCompare(b.id);
  const seenByClient = rounds.filter((round) => round.channels.includes("transcript"));
  return {
    title,
    project,
    usage,
    threads: threads.toSorted(byId),
    prompts: turns.map((turn) => turn.prompt),
    order: seenByClient.map((round) => [round.id, round.turn]),
    rounds: rounds.toSorted(byId).map(({ id, kind, fidelity, text, toolCalls, end, retries, hooks }) => ({
      id,
      kind,
      fidelity,
      text,
      toolCalls,
      end,
      hooks,
      retries: retries.map((retry) => retry.id).sort(),
    })),
  };
}
