import { HOOK_BLOCKS_ALL } from "../../../model/alerts";
import { hookOutput } from "../../../model/facts";
import { isOwnError, isUnstarted } from "../../../model/hook-reasons";
import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import { plainText } from "../../../session/fingerprints/steady-text";
import { groupBy, splitWhere } from "../../../util/collections";
import { plural } from "../../../util/format";
import { preview } from "../../../util/text";
import { EXCERPT } from "../loops/report";
import { extentOfRuns, hookName, type PlacedRun, runsByHook } from "./hook-runs";

/** A hook that means to refuse has something against one tool or two. */
const MIN_TOOLS = 3;

interface Block extends PlacedRun {
  said: string;
}

function isRefusal({ run, round }: PlacedRun): boolean {
  return (
    run.outcome === "blocked" && round.toolCalls.some(({ id, outcome }) => id === run.call && outcome === "denied")
  );
}

/** Whatever it said: blocks in the same words, of calls to several tools, with no call getting through between them. */
function wallsIn({ session }: Activity, blocks: Block[], times: number): Block[] {
  if (blocks.length < times) return [];
  const calls = new Map(
    [...groupBy(session.rounds, ({ thread }) => thread).values()].flatMap((rounds) =>
      rounds.flatMap(({ toolCalls }) => toolCalls).map(({ id, tool }, place) => [id, { tool, place }] as const),
    ),
  );
  const placed = blocks.map((block) => ({ ...block, ...calls.get(block.run.call ?? "") }));
  return [...groupBy(placed, ({ round }) => round.thread).values()]
    .flatMap((own) =>
      splitWhere(own, (last, next) => last.said !== next.said || (next.place ?? 0) > (last.place ?? 0) + 1),
    )
    .filter((wall) => new Set(wall.map(({ round }) => round)).size >= times)
    .filter((wall) => new Set(wall.map(({ tool }) => tool)).size >= MIN_TOOLS)
    .flat();
}

function faultOf({ run, said }: Block): [fault: string, advice: string] | undefined {
  if (isUnstarted(said))
    return [
      "could not find its script",
      "Give the script's full path, starting from the project's folder: a hook runs in whatever folder the agent is in.",
    ];
  return isOwnError(said, run.command) ? ["crashed", "Fix the error in its script, or take the hook out."] : undefined;
}

export const hookBlocksAll: Detector<"rounds"> = {
  family: "pitfall",
  kind: HOOK_BLOCKS_ALL,
  title: "Broken hook blocks calls",
  description: "A hook blocks calls because it is missing or crashes, or it blocks every call in the same words.",
  thresholds: { rounds: { standard: 5, meaning: "Rounds in a row whose calls it blocks, where it shows no error." } },
  detect: (activity, { rounds }) =>
    [...runsByHook(activity, isRefusal)].flatMap(([key, runs]): Detection[] => {
      const blocks = runs.map((placed) => ({
        ...placed,
        said: plainText(hookOutput(placed.run, activity.load).stderr),
      }));
      const broken = blocks.filter(faultOf);
      const own = broken.length > 0 ? broken : wallsIn(activity, blocks, rounds);
      const [first] = own;
      if (!first) return [];
      const [fault, advice] = faultOf(first) ?? [];
      const calls = plural(new Set(own.map(({ run }) => run.call)).size, "call");
      return [
        {
          key,
          level: "alert",
          message: fault
            ? `${hookName(own)} ${fault}, and so blocked ${calls}.`
            : `${hookName(own)} blocked ${calls} in a row in the same words, whatever the tool.`,
          advice:
            advice ?? "Run the hook yourself to see whether it works, and let through the calls that would satisfy it.",
          ...extentOfRuns(first, own),
          evidence: first.said ? [{ label: "It printed", text: preview(first.said, EXCERPT) }] : [],
        },
      ];
    }),
};
