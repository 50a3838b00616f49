import type { ToolCall } from "../../../model/calls";
import type { Activity, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { callDetail } from "../../../session/details";
import { groupBy } from "../../../util/collections";
import { plural } from "../../../util/format";
import { remembered } from "../../../util/memo";
import { preview } from "../../../util/text";
import { fullnessOf, likenessOf, wordsOf } from "../../../util/words";
import { callEvidence, EXCERPT, loopOver } from "./report";
import { type SegmentCall, segmentsOf } from "./segments";

/** A task that is put in other words keeps its names. */
const MIN_LIKENESS = 0.3;

/** The call that started a subagent. */
interface Start {
  thread: string;
  call: ToolCall;
  round: Round;
}

interface Link extends Start {
  /** The first subagent to have had its task, and how many have had it since, these two included. */
  first: Start;
  depth: number;
}

function taskOf({ load }: Activity, { call }: Start): string {
  const { action } = callDetail({ ...call, refs: { input: call.refs.input } }, load);
  return action?.kind === "delegate" ? action.prompt.trim() : call.target;
}

const results = new WeakMap<SegmentCall[], Set<string | undefined>>();

/** Whether a subagent did or found anything that the one above it had not. */
function getsFurther(own: SegmentCall[] = [], above: SegmentCall[] = []): boolean {
  const seen = remembered(results, above, () => new Set(above.map(({ result }) => result?.digest)));
  return own.some(
    ({ edited, isNews, failed, input, result }) =>
      edited || (isNews && !failed && input.kind !== "delegate" && !seen.has(result?.digest)),
  );
}

function linksIn(activity: Activity, starts: Start[], stepsOf: Map<string, SegmentCall[]>): Link[] {
  const links = new Map<string, Link>();
  for (const start of starts) {
    const above = links.get(start.round.thread);
    const [task, earlier] = above ? [taskOf(activity, start), taskOf(activity, above)] : ["", ""];
    const isSame =
      above &&
      (task === earlier ||
        (likenessOf(wordsOf(task), wordsOf(earlier), fullnessOf) >= MIN_LIKENESS &&
          !getsFurther(stepsOf.get(start.thread), stepsOf.get(above.thread))));
    links.set(start.thread, { ...start, first: isSame ? above.first : start, depth: isSame ? above.depth + 1 : 1 });
  }
  return [...links.values()];
}

export const handedDown: Detector<"depth"> = {
  family: "loop",
  kind: "handed-down",
  title: "Task handed down",
  description: "A subagent passes its own task to another, which does the same.",
  thresholds: { depth: { standard: 3, meaning: "Subagents, each started by the last, that get the same task." } },
  detect(activity, { depth }) {
    const { id, rounds, threads } = activity.session;
    if (threads.length < depth) return [];
    const starts = rounds.flatMap((round) =>
      round.toolCalls.flatMap((call) => (call.thread ? { thread: call.thread, call, round } : [])),
    );
    const stepsOf = groupBy(
      segmentsOf(activity).flatMap(({ steps }) => steps),
      ({ round }) => round.thread,
    );
    const roundsOf = groupBy(rounds, ({ thread }) => thread);
    return [...groupBy(linksIn(activity, starts, stepsOf), ({ first }) => first)].flatMap(([first, chain]) => {
      const covered = chain
        .flatMap(({ thread }) => roundsOf.get(thread) ?? [])
        .sort((a, b) => a.startedAt - b.startedAt);
      const raising = chain.find((link) => link.depth >= depth);
      if (!raising) return [];
      const deepest = chain.reduce((most, link) => Math.max(most, link.depth), 0);
      const inAll = chain.length > deepest ? `, to ${chain.length} in all` : "";
      const denials = chain.flatMap(({ thread }) => stepsOf.get(thread)?.find(({ denied }) => denied) ?? []);
      const denied = denials.length > 1 ? ` A call was denied in ${denials.length} of them.` : "";
      const task = taskOf(activity, first);
      return loopOver(id, covered, raising, {
        message: `The task “${preview(task, 80)}” was handed down ${plural(deepest, "subagent")} deep${inAll}.${denied}`,
        advice: "Interrupt it. Remove what stops the task, or deny subagents the tool that starts another.",
        evidence: [
          { label: "The task", text: preview(task, EXCERPT) },
          ...denials.slice(0, 1).map((step) => callEvidence(activity, step, "Denied")),
        ],
        ended: first.call.outcome !== "pending",
      });
    });
  },
};
