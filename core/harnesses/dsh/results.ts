// What came back from a call. A bad exit code and the sandbox's denial are markers at the end of its text.

import type { Claim } from "../../model/claims";
import { sentResult } from "../../protocols/generic/logged-events";

const MARKER_CHARS = 600;
const SANDBOX_DENIAL = /^(?:Error: )?\[sandbox: file access denied under (\S+) mode\]$/m;
const BAD_EXIT = /^\[exit code: -?[1-9]\d*\](?![\s\S])/m;

export function loggedResult(call: string, content: string, isError: boolean): Claim[] {
  const deniedUnder = content.slice(-MARKER_CHARS).match(SANDBOX_DENIAL)?.[1];
  const exitedBadly = !isError && BAD_EXIT.test(content.slice(-MARKER_CHARS));
  return [
    sentResult(call, content, isError, exitedBadly),
    ...(deniedUnder || exitedBadly ? [{ type: "gate", call, signals: { deniedUnder, exitedBadly } } as const] : []),
  ];
}

/** Chat Completions has no mark for an error. A command's own output ends with a line end or with a marker. */
export function readResult(call: string, content: string, isError: boolean): Claim[] {
  return loggedResult(call, content, isError || (content.startsWith("Error: ") && !/\n(\[.*\])?$/.test(content)));
}
