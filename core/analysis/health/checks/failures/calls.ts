// The calls of a session's threads, with the texts that tell whether they went wrong.

import type { Action } from "../../../../model/actions";
import { type Fact, loadAs } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import { inAgentLoop } from "../../../../model/rounds";
import { byShape } from "../../../../session/fingerprints/shape";
import { plainText } from "../../../../session/fingerprints/steady-text";
import { extended, groupBy, once } from "../../../../util/collections";
import { type FinishedCall, stepReader } from "../../../alerts/loops/segments";
import { commandsOf, type Words } from "./forms";

export interface Call extends FinishedCall {
  /** Of its round, in its thread. */
  index: number;
  /** Left out for a read or an edit, whose subject says all. */
  action?: Action;
  commands: Words[];
  output(): string;
}

export function callsByThread({ session, load, harness }: Contexts, facts: readonly Fact[]): Call[][] {
  const stepsOf = stepReader(facts);
  const callOf = (step: FinishedCall, index: number): Call => {
    const { tool, refs } = step.call;
    const isPlain = step.input.kind === "read" || step.input.kind === "checklist" || step.input.change;
    const input = isPlain ? undefined : loadAs(load, "call", refs.input)?.content;
    const action = input === undefined ? undefined : byShape(harness.tools.describeCall(tool, input));
    const output = once(() => {
      const content = loadAs(load, "result", refs.result)?.content ?? step.errorHead ?? "";
      return plainText(content.slice(0, harness.messages.appendedAt?.(content))).replace(/<\/?\w+_\w+>/g, "");
    });
    return extended(step, {
      index,
      action,
      commands: action?.kind === "shell" ? commandsOf(action.command) : [],
      output,
    });
  };
  return [...groupBy(session.rounds, (round) => (inAgentLoop(round) ? round.thread : undefined)).values()].map(
    (rounds) => rounds.flatMap((round, index) => stepsOf(round).map((step) => callOf(step, index))),
  );
}
