// Hooks that crashed, or that sent the agent back to work.

import { hookOutput } from "../../../../model/facts";
import type { Fault } from "../../../../model/failures";
import { isOwnError, isUnstarted } from "../../../../model/hook-reasons";
import type { HookRun } from "../../../../model/hook-runs";
import { hookBroke } from "../../../../model/hook-runs";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Round } from "../../../../model/rounds";
import { fingerprintResult, tellingPart } from "../../../../session/fingerprints/result";
import { plainText } from "../../../../session/fingerprints/steady-text";
import { object, parseJson, text } from "../../../../util/json";
import { firstLine } from "../../../../util/text";
import { linesAtEnds } from "./complaints";
import { gistOf } from "./faults";

/** More than this is the output of a program that the hook ran, and no request. */
const MAX_REASON_LINES = 6;
const POSITION = /\.\w{1,8}[:(]\d/;

function faultOf(run: HookRun, round: Round, { load }: Contexts): Fault | undefined {
  const isBlock = run.outcome === "blocked";
  if (!isBlock && !hookBroke(run, round.end)) return undefined;
  const { stdout, stderr } = hookOutput(run, load);
  const printed = plainText(text(object(parseJson(stdout)).reason) ?? (stderr || stdout));
  const name = run.occasion ?? run.event.split(":", 1).join();
  const did = run.command ?? name;
  if (!isBlock || isUnstarted(printed) || isOwnError(printed, run.command)) {
    const said = run.outcome === "timed_out" ? "It timed out." : firstLine(tellingPart(printed));
    return { kind: "hook_crash", key: `${name}: ${run.command ?? gistOf(said)}`, did, name, said };
  }
  const lines = linesAtEnds(printed);
  const said = lines[0]?.replace(/^\[.*?\]: /, "") ?? "";
  const isOfWork =
    lines.length > MAX_REASON_LINES || POSITION.test(printed) || fingerprintResult(printed, true).summary;
  // One that stops a call counts as that call's denial.
  const isDenial = round.toolCalls.some(({ id, outcome }) => outcome === "denied" && (run.call ?? id) === id);
  const gist = gistOf(said);
  return isOfWork || isDenial || run.leads || !gist
    ? undefined
    : { kind: "hook_block", key: `${name}: ${gist}`, did, name, said };
}

export function hookFaults(contexts: Contexts): { fault: Fault; round: Round; tool?: string }[] {
  return contexts.session.rounds.flatMap((round) =>
    round.hooks.flatMap((run) => {
      const fault = faultOf(run, round, contexts);
      return fault ? { fault, round, tool: round.toolCalls.find(({ id }) => id === run.call)?.tool } : [];
    }),
  );
}
