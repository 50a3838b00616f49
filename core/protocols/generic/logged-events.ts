// For a log whose events are each read by themselves, and then replayed in order.

import type { Claim, Signals } from "../../model/claims";
import type { Fact } from "../../model/facts";
import { extentOf } from "../../util/digest";

export interface EventReading {
  claims?: Claim[];
  /** For the replay. */
  hints?: Signals;
}

/** `head` is the fact that held the hints. */
export interface LoggedEvent {
  head: Fact;
  hints: Signals;
  facts: Fact[];
}

/** A new fact with the origin of another. */
export function madeFrom({ harness, session, channel, at, thread, part, ref, key }: Fact, claim: Claim): Fact {
  return { harness, session, channel, at, thread, part, ref, key: `${key}:${claim.type}`, ...claim };
}

const ERROR_HEAD = 400;

/** A result as the model was sent it. A command that `exitedBadly` has failed, though the client saw no error. */
export function sentResult(call: string, content: string, isError: boolean, exitedBadly: boolean): Claim {
  return {
    type: "result",
    call,
    isError: isError || exitedBadly,
    errorHead: isError ? content.slice(0, ERROR_HEAD) : undefined,
    asSent: true,
    extent: extentOf(content.trim()),
    content,
  };
}
