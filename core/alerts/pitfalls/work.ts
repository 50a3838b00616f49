import type { Detector } from "../detector";
import { leftoverDebugger } from "./leftover-debugger";
import { outputTruncated } from "./output-truncated";
import { unprovenSuccess } from "./unproven-success";

/** The pitfalls that show in the agent's calls and their results. */
export const WORK_PITFALLS: readonly Detector[] = [outputTruncated, unprovenSuccess, leftoverDebugger];
