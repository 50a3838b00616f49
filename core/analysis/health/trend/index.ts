import type { HarnessFile } from "../../../model/evidence";
import type { Vitals } from "../../../model/session-use";
import type { Ref } from "../../../model/vocabulary";
import { groupBy, sum } from "../../../util/collections";
import { formatDate, plural } from "../../../util/format";
import { baseName } from "../../../util/text";
import type { EvalRun } from "../../evals/vocabulary";
import type { Change } from "./vocabulary";
import { type Figures, METRICS, type Metric, type Trend } from "./vocabulary";

export type BareChange = Omit<Change, "before" | "after">;

/** Of each kind. */
const MAX_CHANGES = 30;

function differences(before: Map<string, string>, after: Map<string, string>): Change["changed"] {
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => ({ name, how: !before.has(name) ? "added" : after.has(name) ? "edited" : "removed" }));
}

export function textsOf(files: HarnessFile[]): Map<string, string> {
  return new Map(files.map(({ path, text }) => [path, text]));
}

/** `filesAt` gives a snapshot's lasting files, with their paths as they are shown. */
export function fileChanges(sessions: Vitals[], filesAt: (ref: Ref) => HarnessFile[]): BareChange[] {
  const known = sessions.flatMap(({ files, ...rest }) => (files ? { ...rest, ...files } : []));
  const steps = known.flatMap((after, index) => {
    const before = known[index - 1];
    return before && before.digest !== after.digest ? { before, after } : [];
  });
  return steps.slice(-MAX_CHANGES).flatMap(({ before, after }) => {
    const files = filesAt(after.ref);
    const changed = differences(textsOf(filesAt(before.ref)), textsOf(files));
    const [first] = changed;
    if (!first) return [];
    const savedAt = files
      .filter(({ path }) => changed.some(({ name }) => name === path))
      .map(({ modifiedAt = 0 }) => modifiedAt)
      .filter((at) => at > before.startedAt && at < after.startedAt);
    const others = changed.length > 1 ? `, and ${plural(changed.length - 1, "more file")}` : "";
    return {
      id: `files-${after.session}`,
      kind: "files",
      at: savedAt.length > 0 ? Math.max(...savedAt) : after.startedAt,
      title: `${first.name
        .split("/")
        .slice(baseName(first.name) === "SKILL.md" ? -2 : -1)
        .join("/")} ${first.how}${others}`,
      changed,
      sessions: [before.session, after.session],
    };
  });
}

/** The prompt also differs by model and by how the client was started, so only like is compared with like. */
export function clientChanges(sessions: Vitals[]): BareChange[] {
  const latest = new Map<string, { session: string; version: string; digests: Record<string, string> }>();
  const compared = new Set<string>();
  const changes = sessions.flatMap(({ session, startedAt, client }): BareChange[] => {
    if (!client) return [];
    const before = latest.get(client.setUp);
    latest.set(client.setUp, { session, ...client });
    if (!before || before.version === client.version || compared.has(client.version)) return [];
    compared.add(before.version).add(client.version);
    const changed = differences(new Map(Object.entries(before.digests)), new Map(Object.entries(client.digests)));
    const title = `${client.title} ${before.version} → ${client.version}`;
    const sessions: Change["sessions"] = [before.session, session];
    return changed.length > 0
      ? [{ id: `client-${session}`, kind: "client", at: startedAt, title, changed, sessions }]
      : [];
  });
  return changes.slice(-MAX_CHANGES);
}

/** A figure is its amounts over its bases, so that a long session weighs more than a short one. */
interface Sample {
  at: number;
  session?: string;
  ratios: Partial<Record<Metric, [amount: number, base: number]>>;
}

const MAX_SINGLE_POINTS = 60;

function ofSession({
  session,
  startedAt,
  rounds,
  turns,
  cost,
  loops,
  denials,
  hookFailures,
  fixedTokens,
}: Vitals): Sample {
  const ratio = (amount: number | null | undefined, base: number): [number, number] | undefined =>
    typeof amount === "number" && base > 0 ? [amount, base] : undefined;
  const ratios = {
    loops: ratio(loops, rounds / 100),
    denials: ratio(denials, rounds / 100),
    hookFailures: ratio(hookFailures, rounds / 100),
    fixedTokens: ratio(fixedTokens, 1),
    costPerTurn: ratio(cost, turns),
  };
  return { at: startedAt, session, ratios };
}

function ofEvalRun({ at, cases, isPartial }: EvalRun): Sample[] {
  const judged = cases.filter(({ outcome }) => outcome !== "error");
  const passed = judged.filter(({ outcome }) => outcome === "passed");
  return judged.length > 0 && !isPartial ? [{ at, ratios: { evals: [passed.length, judged.length] } }] : [];
}

function figuresOf(samples: Sample[]): Figures {
  const figures: Figures = {};
  for (const metric of METRICS) {
    const own = samples.map(({ ratios }) => ratios[metric]).filter((ratio) => ratio !== undefined);
    if (own.length > 0)
      figures[metric] = { value: sum(own, ([amount]) => amount) / sum(own, ([, base]) => base), samples: own.length };
  }
  return figures;
}

export function trendOf(
  sessions: Vitals[],
  scores: { at: number; score: number }[],
  runs: EvalRun[],
  found: BareChange[],
): Trend {
  const samples = [
    ...sessions.filter(({ rounds }) => rounds > 0).map(ofSession),
    ...scores.map(({ at, score }): Sample => ({ at, ratios: { score: [score, 1] } })),
    ...runs.flatMap(ofEvalRun),
  ].sort((a, b) => a.at - b.at);
  const groups = groupBy(samples, (sample) =>
    samples.length > MAX_SINGLE_POINTS ? formatDate(sample.at).slice(0, 10) : sample,
  );
  const times = found.map(({ at }) => at).sort((a, b) => a - b);
  const between = (from = 0, to = Infinity): Figures => figuresOf(samples.filter(({ at }) => at >= from && at < to));
  return {
    points: [...groups.values()].map((own) => ({
      at: own[0]?.at ?? 0,
      session: own.length === 1 ? own[0]?.session : undefined,
      figures: figuresOf(own),
    })),
    changes: found
      .toSorted((a, b) => a.at - b.at)
      .map((change) => ({
        ...change,
        before: between(
          times.findLast((at) => at < change.at),
          change.at,
        ),
        after: between(
          change.at,
          times.find((at) => at > change.at),
        ),
      })),
  };
}
