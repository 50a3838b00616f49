import type { Detector } from "../../../model/interfaces/detector";
import { bareSystemPrompt } from "./bare-system-prompt";
import { cacheBreak } from "./cache-break";
import { hookBlocksAll } from "./hook-blocks-all";
import { hookFailedOpen } from "./hook-failed-open";
import { hookOutputUnseen } from "./hook-output-unseen";
import { leftoverDebugger } from "./leftover-debugger";
import { outputTruncated } from "./output-truncated";
import { repeatedInjection } from "./repeated-injection";
import { ruleLostAtCompaction } from "./rule-lost-at-compaction";
import { subagentWithoutInstructions } from "./subagent-without-instructions";
import { unprovenSuccess } from "./unproven-success";

export const PITFALL_DETECTORS: readonly Detector[] = [
  hookFailedOpen,
  hookBlocksAll,
  hookOutputUnseen,
  ruleLostAtCompaction,
  subagentWithoutInstructions,
  repeatedInjection,
  cacheBreak,
  outputTruncated,
  unprovenSuccess,
  leftoverDebugger,
  bareSystemPrompt,
];
